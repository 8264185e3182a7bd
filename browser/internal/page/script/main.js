// What Go may call.

const calls = {
  outline, pageText, pdfText, find, markup,
  aim, at, focus, frameView, tabStops, context,
  field, enter, holding, exchange, assign, offered, scrollAround,
  isAdjustable: ({ id }) => adjustable(element(id)) !== null,
  confide, shownText, boxesOf,
  pose, reply, listOptions, chooseOption,
  passwordsHere: () => passwordsIn(new Set([focused(), ...document.querySelectorAll('input')])),
  expect, release, breathe, progress, change, altered,
  describe: ({ id }) => spotOf(element(id)),
  layout: () => ({ width: innerWidth, height: innerHeight, scroll: { x: scrollX, y: scrollY } }),
};

globalThis.chaperone = {
  /** @param {keyof calls} name @param {object} options @returns {Promise<string>} */
  async call(name, options) {
    try {
      const value = await calls[name](options);
      return JSON.stringify({ value, suspects: suspects.size > 0, cuts: cuts.splice(0) });
    } catch (error) {
      if (error instanceof Stale) return JSON.stringify({ stale: true });
      throw error;
    }
  },
  element,
  takeSuspects,
  refusePrograms: () => void (webOnly = true),
  /** @param {ShadowRoot} root */
  addRoot: (root) => void closedRoots.set(root.host, root),
  /** @param {Element} el */
  addListening: (el) => void listening.add(el),
};
