// @ts-check
// The extension offers nothing on the bus. It works for the program that holds Chaperone's
// name, and only while a sharing of the screen lasts that began after that program took it.
import GLib from 'gi://GLib';
import Gio from 'gi://Gio';

import { InputWatch } from './input.js';
import { Pictures } from './pictures.js';
import { Clipboards, enter } from './text.js';
import { Windows } from './windows.js';

/** @import { Answer, Message, Request } from '../protocol' */
/** @import { Main } from './shell' */

const NAME = 'app.chaperone.Run';
const PATH = '/app/chaperone/Run';

/** @param {Message} message */
const encode = (message) => new GLib.Variant('(s)', [JSON.stringify(message)]);

/**
 * @param {Main} main
 * @returns {() => void} a function that ends all.
 */
export function awaitRuns(main) {
  const clipboards = new Clipboards();
  /** @type {Run | undefined} */
  let run;
  const end = () => {
    run?.end();
    run = undefined;
  };
  const watch = Gio.bus_watch_name(Gio.BusType.SESSION, NAME, Gio.BusNameWatcherFlags.NONE, (_bus, _name, owner) => {
    run = new Run(main, clipboards, owner);
  }, end);
  const sharing = global.backend.get_remote_access_controller();
  const handler = sharing.connect('new-handle', (_controller, handle) => {
    const sharer = run;
    if (sharer && !sharer.begun && !handle.is_recording) {
      handle.connect('stopped', () => sharer.end());
      sharer.serve().catch(() => sharer.end());
    }
  });
  return () => {
    Gio.bus_unwatch_name(watch);
    sharing.disconnect(handler);
    clipboards.close();
    end();
  };
}

class Run {
  begun = false;
  ended = new Gio.Cancellable();

  /**
   * @param {Main} main
   * @param {Clipboards} clipboards
   * @param {string} peer Chaperone's own name on the bus.
   */
  constructor(main, clipboards, peer) {
    this.main = main;
    this.clipboards = clipboards;
    this.peer = peer;
    this.windows = new Windows(main);
    this.pictures = new Pictures(this.windows);
    this.input = new InputWatch(main, this.windows, (notice) => this.tell(notice));
  }

  async serve() {
    this.begun = true;
    this.input.start();
    for (;;) {
      /** @type {Request} */
      const request = JSON.parse((await this.call('Next', null)).get_child_value(0).get_string()[0]);
      this.answer(request).then(
        (answer) => this.tell({ id: request.id, ...answer }),
        (error) => this.tell({ id: request.id, error: String(error) }));
    }
  }

  /**
   * @param {Request} request
   * @returns {Promise<Answer | undefined>}
   */
  async answer(request) {
    this.ended.set_error_if_cancelled();
    switch (request.op) {
      case 'state':
        return { state: this.state() };
      case 'capture':
        await this.pictures.uncover(request);
        this.ended.set_error_if_cancelled();
        // Nothing is drawn or moved between the two.
        return { state: this.state(), png: await this.pictures.capture(request) };
      case 'clip':
        return { clip: await this.clipboards.read(request) };
      case 'move':
        this.windows.find(request.window).move_frame(true, request.area[0], request.area[1]);
        break;
      case 'focus':
        this.windows.find(request.window).focus(global.display.get_current_time_roundtrip());
        break;
      case 'activate':
        this.main.activateWindow(this.windows.find(request.window), global.display.get_current_time_roundtrip());
        break;
      case 'keys':
        this.input.setChords(request.chords ?? []);
        break;
      case 'mark':
        this.pictures.mark(request);
        break;
      case 'enter':
        await enter(this.main, request.text);
    }
    return undefined;
  }

  state() {
    return { ...this.windows.state(), ...this.input.state(), takesText: Boolean(this.main.inputMethod.currentFocus) };
  }

  /** @param {Message} message */
  tell(message) {
    this.call('Tell', encode(message)).catch(() => this.end());
  }

  /**
   * @param {string} method
   * @param {GLib.Variant | null} body
   * @returns {Promise<GLib.Variant>}
   */
  call(method, body) {
    const bus = Gio.DBus.session;
    return new Promise((resolve, reject) => {
      bus.call(this.peer, PATH, NAME, method, body, null, Gio.DBusCallFlags.NO_AUTO_START, GLib.MAXINT32, this.ended, (_bus, result) => {
        try {
          resolve(bus.call_finish(result));
        } catch (error) {
          reject(error);
        }
      });
    });
  }

  end() {
    if (!this.ended.is_cancelled()) {
      if (this.begun) {
        Gio.DBus.session.call(this.peer, PATH, NAME, 'Tell', encode({ did: 'end' }), null, Gio.DBusCallFlags.NO_AUTO_START, -1, null, null);
      }
      this.begun = true;
      this.ended.cancel();
      this.input.close();
      this.pictures.close();
    }
  }
}
