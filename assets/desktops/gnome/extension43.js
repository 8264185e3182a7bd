// @ts-check
// Before GNOME 45 an extension is no module. There this file is installed as extension.js.

/** @type {Promise<() => void> | undefined} */
let started;

function enable() {
  const { misc, ui } = /** @type {import('./shell').LegacyImports} */ (/** @type {unknown} */ (imports));
  /** @type {Promise<typeof import('./link.js')>} */
  const link = import(misc.extensionUtils.getCurrentExtension().dir.get_child('link.js').get_uri());
  started = link.then(({ awaitRuns }) => awaitRuns(ui.main));
  started.catch(logError);
}

function disable() {
  started?.then((stop) => stop());
}
