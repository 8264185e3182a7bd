// @ts-check
// Pictures of the screen that lack some windows, and the marks that are in none of them.
import Clutter from 'gi://Clutter';
import Cogl from 'gi://Cogl';
import GLib from 'gi://GLib';
import GObject from 'gi://GObject';
import GdkPixbuf from 'gi://GdkPixbuf';
import Gio from 'gi://Gio';
import Shell from 'gi://Shell';
import St from 'gi://St';

import { rectangle } from './windows.js';

/** @import Meta from 'gi://Meta' */
/** @import { Box, Request } from '../protocol' */
/** @import { Windows } from './windows.js' */

/** The shell draws nothing beneath an opaque window, unless that has an effect. */
const NoEffect = GObject.registerClass({ GTypeName: 'ChaperoneNoEffect' }, class extends Clutter.Effect {});
const EFFECT = 'chaperone';

export class Pictures {
  /** @type {(Clutter.Actor | undefined)[]} */
  marks = [];
  frames = 0;
  handler = global.stage.connect('after-paint', () => {
    this.frames++;
  });
  /** What the last picture was of. */
  last = '';

  /** @type {Clutter.Actor[]} */
  panels = [];

  /** @param {Windows} windows */
  constructor(windows) {
    this.windows = windows;
    const { overview } = windows.main;
    this.overviewHandlers = [overview.connect('showing', () => this.showPanels(true)), overview.connect('hidden', () => this.showPanels(false))];
  }

  /**
   * The overview hides Chaperone's panel, so its card is drawn above that. A click on it leaves the overview.
   * @param {boolean} show
   */
  showPanels(show) {
    this.panels.forEach((panel) => panel.destroy());
    const isPanel = (/** @type {Meta.WindowActor} */ { meta_window: window }) => window?.get_wm_class() === 'Chaperone' && window.is_skip_taskbar();
    this.panels = this.windows.actors().filter((actor) => show && isPanel(actor)).map((source) => {
      const panel = new Clutter.Clone({ source, x: source.x, y: source.y, reactive: true });
      panel.connect('button-release-event', () => this.windows.main.overview.hide());
      this.windows.main.uiGroup.add_child(panel);
      return panel;
    });
  }

  /**
   * @param {Request & {op: 'capture'}} request
   * @returns {Promise<string | undefined>}
   */
  async capture({ area, zoom, show = [], fresh }) {
    const asked = JSON.stringify([area, zoom, show, this.frames]);
    if (asked === this.last && !fresh) {
      return undefined;
    }
    this.last = asked;
    const texture = this.without(this.hidden(show), () => paint(area, zoom));
    const stream = Gio.MemoryOutputStream.new_resizable();
    await new Promise((resolve, reject) => {
      Shell.Screenshot.composite_to_stream(texture, 0, 0, -1, -1, zoom, null, 0, 0, 1, stream, (_source, result) => {
        try {
          resolve(Shell.Screenshot.composite_to_stream_finish(result));
        } catch (error) {
          reject(error);
        }
      });
    });
    stream.close(null);
    return GLib.base64_encode(stream.steal_as_bytes().get_data());
  }

  /** @param {number[]} show */
  otherThan(show) {
    return this.windows.actors().filter((actor) => actor.is_destroyed() || !show.includes(actor.meta_window?.get_id() ?? 0));
  }

  /**
   * Has the shell draw what lies beneath the windows to leave out, which it does from its next frame.
   * @param {Request & {op: 'capture'}} request
   */
  async uncover({ show = [] }) {
    const opaque = this.otherThan(show).filter((actor) => actor.visible && !actor.get_effect(EFFECT));
    for (const actor of opaque) {
      actor.add_effect_with_name(EFFECT, new NoEffect());
    }
    const frames = this.frames;
    for (let waits = 0; opaque.length > 0 && this.frames === frames && waits < 30; waits++) {
      await new Promise((resolve) => GLib.timeout_add(GLib.PRIORITY_DEFAULT, 10, () => (resolve(undefined), GLib.SOURCE_REMOVE)));
    }
  }

  /**
   * Lists the actors that draw anything but the windows to show.
   * @param {number[]} show
   */
  hidden(show) {
    const windows = this.otherThan(show);
    const notice = this.windows.shellParts().some(({ id, kind }) => kind === 'notice' && !show.includes(id)) ? this.windows.notice() : undefined;
    // A preview of a window draws its children, and so does the still of one that changes its size.
    const stills = windows.map((actor) => /** @type {{__animationInfo?: {clone: Clutter.Actor}}} */ (actor).__animationInfo?.clone);
    return [...windows, ...windows.flatMap((actor) => actor.get_children()), ...stills, notice, ...this.marks, ...this.panels].flatMap((actor) => actor ?? []);
  }

  /**
   * Unlike an actor's opacity, its override has the screen drawn no differently.
   * @template T
   * @param {Clutter.Actor[]} actors
   * @param {() => T} draw
   */
  without(actors, draw) {
    actors.forEach((actor) => actor.set_opacity_override(0));
    try {
      return draw();
    } finally {
      actors.forEach((actor) => actor.set_opacity_override(-1));
    }
  }

  /** @param {Request & {op: 'mark'}} request */
  mark({ index = 0, area: [x, y, width, height], png }) {
    this.marks[index]?.destroy();
    this.marks[index] = undefined;
    if (png) {
      const mark = new Clutter.Actor({ x, y, width, height, content: decode(png) });
      Shell.util_set_hidden_from_pick(mark, true);
      global.stage.add_child(mark);
      this.marks[index] = mark;
    }
  }

  close() {
    this.showPanels(false);
    this.overviewHandlers.forEach((handler) => this.windows.main.overview.disconnect(handler));
    this.marks.forEach((mark) => mark?.destroy());
    this.windows.actors().forEach((actor) => actor.remove_effect_by_name(EFFECT));
    global.stage.disconnect(this.handler);
  }
}

/**
 * @param {Box} area
 * @param {number} zoom
 * @returns {Cogl.Texture}
 */
function paint(area, zoom) {
  const { stage } = global;
  const colourState = stage.paint_to_content.length > 3 ? [null] : []; // Newer shells ask for one.
  return Reflect.apply(stage.paint_to_content, stage, [rectangle(area), zoom, ...colourState, Clutter.PaintFlag.NO_CURSORS]).get_texture();
}

/** @param {string} png */
function decode(png) {
  const picture = GdkPixbuf.Pixbuf.new_from_stream(Gio.MemoryInputStream.new_from_bytes(new GLib.Bytes(GLib.base64_decode(png))), null);
  const { width, height, rowstride } = picture;
  const content = new St.ImageContent({ preferred_width: width, preferred_height: height });
  const context = content.set_bytes.length > 5 ? [global.stage.context.get_backend().get_cogl_context()] : []; // From GNOME 48.
  const format = picture.has_alpha ? Cogl.PixelFormat.RGBA_8888 : Cogl.PixelFormat.RGB_888;
  Reflect.apply(content.set_bytes, content, [...context, picture.read_pixel_bytes(), format, width, height, rowstride]);
  return content;
}
