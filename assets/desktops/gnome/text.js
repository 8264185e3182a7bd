// @ts-check
// Text that no key can enter, and what a paste would enter.
import GLib from 'gi://GLib';
import Meta from 'gi://Meta';
import St from 'gi://St';

import { classesOf } from './windows.js';

/** @import { Clip, Request } from '../protocol' */
/** @import { Main } from './shell' */

/**
 * @param {Main} main
 * @param {string} text
 */
export function enter(main, text) {
  main.inputMethod.commit(text);
  // The shell completes the entry when it is next idle, and a key must not overtake that.
  return new Promise((resolve) => {
    GLib.idle_add(GLib.PRIORITY_DEFAULT_IDLE, () => {
      resolve(undefined);
      return GLib.SOURCE_REMOVE;
    });
  });
}

/** Notes where each copy came from, also between runs: a password is copied before it is needed. */
export class Clipboards {
  /** @type {Map<Meta.SelectionType, Pick<Clip, 'classes' | 'serial'>>} */
  copies = new Map();
  selection = global.display.get_selection();
  handler = this.selection.connect('owner-changed', (_selection, type) => {
    this.copies.set(type, { classes: classesOf(global.display.focus_window), serial: GLib.get_monotonic_time() });
  });

  /**
   * @param {Request & {op: 'clip'}} request
   * @returns {Promise<Clip>}
   */
  async read({ primary, withText }) {
    const type = primary ? Meta.SelectionType.SELECTION_PRIMARY : Meta.SelectionType.SELECTION_CLIPBOARD;
    const clip = { classes: [], serial: 0, ...this.copies.get(type), types: this.selection.get_mimetypes(type) ?? [] };
    if (!withText) {
      return clip;
    }
    /** @type {string | null} */
    const text = await new Promise((resolve) => {
      St.Clipboard.get_default().get_text(primary ? St.ClipboardType.PRIMARY : St.ClipboardType.CLIPBOARD, (_clipboard, text) => resolve(text));
    });
    return { ...clip, text: text ?? undefined };
  }

  close() {
    this.selection.disconnect(this.handler);
  }
}
