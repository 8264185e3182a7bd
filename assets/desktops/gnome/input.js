// @ts-check
// The user's input, told apart from Chaperone's. Of their keys only the global ones are named.
import Clutter from 'gi://Clutter';
import GLib from 'gi://GLib';
import Meta from 'gi://Meta';
import Shell from 'gi://Shell';

/** @import { Chord, Notice } from '../protocol' */
/** @import { Main } from './shell' */
/** @import { Windows } from './windows.js' */

const { EventFlags, EventType, ModifierType } = Clutter;

/** @type {Record<string, number>} */
const MASKS = { ctrl: ModifierType.CONTROL_MASK, shift: ModifierType.SHIFT_MASK, alt: ModifierType.MOD1_MASK, super: ModifierType.MOD4_MASK };
const HELD = Object.values(MASKS).reduce((all, mask) => all | mask, ModifierType.BUTTON1_MASK | ModifierType.BUTTON2_MASK | ModifierType.BUTTON3_MASK);

/** How far the pointer may move without counting as the user's move. */
const JITTER = 8;
/** How long a toolkit needs to learn where the pointer is, in milliseconds. */
const HOVER_TIME = 40;

/** @param {number} keysym */
const isModifier = (keysym) => keysym >= Clutter.KEY_Shift_L && keysym <= Clutter.KEY_Hyper_R || keysym === Clutter.KEY_ISO_Level3_Shift;

/** @type {Record<string, string | undefined>} */
const KEY_NAMES = { enter: 'Return', pageup: 'Prior', pagedown: 'Next', capslock: 'Caps_Lock', numlock: 'Num_Lock', scrolllock: 'Scroll_Lock' };

/** @param {string} key */
const keyName = (key) => (key.length === 1 ? `U${key.charCodeAt(0).toString(16).padStart(4, '0')}` : KEY_NAMES[key] ?? key);

export class InputWatch {
  /** @type {Map<Clutter.InputDeviceType, Clutter.InputDevice>} */
  ours = new Map();
  /** @type {Chord[]} */
  chords = [];
  /** @type {number[]} */
  grabs = [];
  keys = 0;
  watch = 0;
  /** @type {number[]} Where the pointer was after its last move that counted. */
  rest = global.get_pointer();
  /** @type {number[] | undefined} Where the user pressed on Chaperone's panel while a menu took the click. */
  lostClick;
  /** @type {Clutter.VirtualInputDevice | undefined} */
  mouse;

  /**
   * @param {Main} main
   * @param {Windows} windows
   * @param {(notice: Notice) => void} tell
   */
  constructor(main, windows, tell) {
    this.main = main;
    this.windows = windows;
    this.tell = tell;
    this.monitor = global.backend.get_core_idle_monitor();
    this.seat = (global.stage.context?.get_backend() ?? Clutter.get_default_backend()).get_default_seat();
    // The sharing makes one pointer and one keyboard, and Chaperone uses both at once.
    this.handler = this.seat.connect('device-added', (_seat, device) => {
      if (!device.get_device_node() && !this.ours.has(device.get_device_type())) {
        this.ours.set(device.get_device_type(), device);
      }
    });
  }

  /** No signal has the events that go to applications, but this watch fires while each is handled. */
  start() {
    this.watch = this.monitor.add_user_active_watch(() => {
      this.start();
      const event = Clutter.get_current_event();
      if (event && !(event.get_flags() & (EventFlags.FLAG_REPEATED | EventFlags.FLAG_INPUT_METHOD))) {
        this.notice(event);
      }
    });
  }

  /** @param {Clutter.Event} event */
  notice(event) {
    const ours = [...this.ours.values()].includes(event.get_source_device());
    const type = event.type();
    if (type === EventType.KEY_PRESS) {
      this.noticeKey(event, ours);
      return;
    }
    const [x, y] = event.get_coords();
    if (ours) {
      this.rest = [x, y];
    } else if (type === EventType.MOTION && Math.hypot(x - this.rest[0], y - this.rest[1]) > JITTER) {
      this.rest = [x, y];
      this.tell({ did: 'move', window: this.windows.idAt(x, y) });
    } else if (type === EventType.BUTTON_PRESS || type === EventType.SCROLL || type === EventType.TOUCH_BEGIN) {
      const window = this.windows.at(x, y);
      const onPanel = typeof window !== 'number' && window.get_wm_class() === 'Chaperone';
      const lost = onPanel && type === EventType.BUTTON_PRESS && event.get_button() === Clutter.BUTTON_PRIMARY && this.windows.menuHasInput();
      this.lostClick = lost ? [x, y, window.get_id()] : undefined;
      this.tell({ did: 'press', window: this.windows.idAt(x, y) });
    } else if (type === EventType.BUTTON_RELEASE && this.lostClick) {
      this.relay(this.lostClick);
      this.lostClick = undefined;
    }
  }

  /**
   * @param {Clutter.Event} event
   * @param {boolean} ours
   */
  noticeKey(event, ours) {
    const keysym = event.get_key_symbol();
    if (isModifier(keysym)) {
      return;
    }
    if (ours) {
      this.keys++;
      return;
    }
    // A modifier counts whoever holds it, as Stop has to work while the agent holds one.
    const lower = keysym >= Clutter.KEY_A && keysym <= Clutter.KEY_Z ? keysym + Clutter.KEY_a - Clutter.KEY_A : keysym;
    const [chord] = this.chords
      .filter((chord) => chord.keysym === lower && chord.modifiers.every((name) => event.get_state() & MASKS[name]))
      .sort((a, b) => b.modifiers.length - a.modifiers.length);
    this.tell(chord ? { did: 'chord', index: this.chords.indexOf(chord) } : { did: 'press', window: this.windows.focus() });
  }

  /**
   * Gives the panel the user's click that only closed a menu.
   * @param {number[]} click
   */
  relay([x, y, window]) {
    const mouse = this.mouse ??= this.seat.create_virtual_device(Clutter.InputDeviceType.POINTER_DEVICE);
    const steps = [
      () => mouse.notify_absolute_motion(0, x + 1, y),
      () => mouse.notify_absolute_motion(0, x, y),
      () => {
        mouse.notify_absolute_motion(0, x, y);
        mouse.notify_button(0, Clutter.BUTTON_PRIMARY, Clutter.ButtonState.PRESSED);
        mouse.notify_button(0, Clutter.BUTTON_PRIMARY, Clutter.ButtonState.RELEASED);
      },
    ];
    GLib.timeout_add(GLib.PRIORITY_DEFAULT, HOVER_TIME, () => {
      const [nowX, nowY] = global.get_pointer();
      if (!this.watch || this.windows.menuHasInput() || this.windows.idAt(x, y) !== window || Math.hypot(nowX - x, nowY - y) > JITTER) {
        return GLib.SOURCE_REMOVE;
      }
      steps.shift()?.();
      return steps.length > 0;
    });
  }

  /**
   * The grabs only keep the chords from applications.
   * @param {Chord[]} chords
   */
  setChords(chords) {
    for (const grab of this.grabs) {
      global.display.ungrab_accelerator(grab);
      this.main.wm.allowKeybinding(Meta.external_binding_name_for_action(grab), Shell.ActionMode.NONE);
    }
    this.chords = chords;
    this.grabs = chords
      .map(({ modifiers, key }) => modifiers.map((name) => `<${name}>`).join('') + keyName(key))
      .map((accelerator) => global.display.grab_accelerator(accelerator, Meta.KeyBindingFlags.NONE))
      .filter((grab) => grab !== Meta.KeyBindingAction.NONE);
    for (const grab of this.grabs) {
      this.main.wm.allowKeybinding(Meta.external_binding_name_for_action(grab), Shell.ActionMode.ALL);
    }
  }

  state() {
    return { keys: this.keys, held: (global.get_pointer()[2] & HELD) !== 0, capsLock: this.seat.get_keymap().get_caps_lock_state() };
  }

  close() {
    this.setChords([]);
    this.seat.disconnect(this.handler);
    if (this.watch) {
      this.monitor.remove_watch(this.watch);
    }
    this.watch = 0;
    this.mouse?.run_dispose();
  }
}
