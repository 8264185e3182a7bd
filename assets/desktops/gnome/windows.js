// @ts-check
// The windows, and the parts of the shell that lie over them.
import Clutter from 'gi://Clutter';
import Gio from 'gi://Gio';
import Meta from 'gi://Meta';
import Shell from 'gi://Shell';

/** @import { Box, Kind, State, Window } from '../protocol' */
/** @import { Main } from './shell' */

// The shell's parts have the ids below those of windows, which begin at a random 32-bit number.
const SHELL = 1;
const NOTICE = 2;
const FIRST_BAR = 3;
const SHELL_PID = new Gio.Credentials().get_unix_pid();

const { WindowType } = Meta;

/** @type {Map<Meta.WindowType, Kind>} */
const KINDS = new Map([
  [WindowType.DIALOG, 'dialog'], [WindowType.MODAL_DIALOG, 'dialog'], [WindowType.UTILITY, 'dialog'],
  [WindowType.MENU, 'menu'], [WindowType.DROPDOWN_MENU, 'menu'], [WindowType.POPUP_MENU, 'menu'], [WindowType.COMBO, 'list'],
  [WindowType.TOOLTIP, 'tooltip'], [WindowType.DND, 'tooltip'], [WindowType.OVERRIDE_OTHER, 'popup'],
  [WindowType.NOTIFICATION, 'notice'], [WindowType.DOCK, 'bar'],
]);

/**
 * @param {{x: number, y: number, width: number, height: number}} rectangle
 * @returns {Box}
 */
const box = ({ x, y, width, height }) => [x, y, width, height];

/**
 * Makes a rectangle of the type that the stage takes, which was another before GNOME 45.
 * @param {Box} area
 */
export const rectangle = ([x, y, width, height]) => Object.assign(global.stage.peek_stage_views()[0].layout, { x, y, width, height });

/** @param {Meta.Window | null} window */
export const classesOf = (window) =>
  [window?.get_wm_class(), window?.get_wm_class_instance(), window?.get_sandboxed_app_id()].flatMap((name) => name || []);

/**
 * Files and the portal's dialogs get their connection from the shell, and so seem to be its own.
 * @param {Meta.Window} window
 * @returns {Pick<Window, 'pid' | 'busName'>}
 */
function processOf(window) {
  const parent = window.get_transient_for();
  if (window.get_pid() !== SHELL_PID) {
    return { pid: window.get_pid() };
  }
  const busName = window.get_gtk_unique_bus_name();
  return !busName && parent?.get_pid() === SHELL_PID ? processOf(parent) : { pid: 0, busName: busName ?? undefined };
}

/**
 * @param {number} id
 * @param {Kind} kind
 * @param {string} title
 * @param {Box} frame
 * @returns {Window}
 */
const shellPart = (id, kind, title, frame) =>
  ({ id, kind, title, frame, surface: box(global.stage), pid: SHELL_PID, classes: ['GNOME Shell'], parent: 0, shown: true });

export class Windows {
  /** @param {Main} main */
  constructor(main) {
    this.main = main;
  }

  /** Lists the windows' actors from the bottom up, also those that are closing. */
  actors() {
    return [global.window_group, global.top_window_group]
      .flatMap((group) => group.get_children())
      .flatMap((actor) => (actor instanceof Meta.WindowActor ? actor : []));
  }

  /** @param {number} id */
  find(id) {
    const window = global.get_window_actors().find((actor) => actor.meta_window?.get_id() === id)?.meta_window;
    if (!window) {
      throw new Error('the window has closed');
    }
    return window;
  }

  /** Returns what draws a notification, if one is shown. */
  notice() {
    const bin = this.main.messageTray._bannerBin;
    return bin.mapped && bin.get_n_children() > 0 ? bin : undefined;
  }

  /** Reports whether a menu of a Wayland application takes all input. */
  menuHasInput() {
    // Before GNOME 46 that is an operation of the display.
    const popup = /** @type {Record<string, number>} */ (/** @type {unknown} */ (Meta.GrabOp)).WAYLAND_POPUP;
    const display = /** @type {{get_grab_op?: () => number}} */ (global.display);
    return this.main.modalCount === 0 && (Boolean(global.stage.get_grab_actor()) || popup !== undefined && display.get_grab_op?.() === popup);
  }

  /**
   * Returns the window at a point, or the id of the shell's part there, or 0 for the background.
   * @param {number} x
   * @param {number} y
   * @returns {Meta.Window | number}
   */
  at(x, y) {
    if (this.main.modalCount > 0) {
      return SHELL;
    }
    const picked = global.stage.get_actor_at_pos(Clutter.PickMode.REACTIVE, x, y);
    const window = this.actors().find((actor) => actor.contains(picked))?.meta_window;
    if (window || picked === global.stage || global.window_group.contains(picked)) {
      return window ?? 0;
    }
    const bar = this.bars().findIndex((actor) => actor.contains(picked));
    return this.notice()?.contains(picked) ? NOTICE : bar < 0 ? SHELL : FIRST_BAR + bar;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  idAt(x, y) {
    const found = this.at(x, y);
    return typeof found === 'number' ? found : found.get_id();
  }

  /** Lists the top bar, and the docks of other extensions. */
  bars() {
    const { layoutManager, messageTray } = this.main;
    return layoutManager._trackedActors
      .filter(({ actor, affectsInputRegion }) => affectsInputRegion !== false && actor.mapped && !messageTray.contains(actor))
      .map(({ actor }) => actor)
      .filter((actor) => actor.width * actor.height > 0 && 2 * actor.width * actor.height < global.stage.width * global.stage.height);
  }

  /** @returns {Window[]} */
  shellParts() {
    /** @type {(actor: Clutter.Actor) => Box} */
    const place = (actor) => [...actor.get_transformed_position(), ...actor.get_transformed_size()];
    const notice = this.notice();
    const parts = notice ? [shellPart(NOTICE, 'notice', 'Notification', place(notice))] : [];
    const { overview, modalCount, actionMode, panel, screenshotUI } = this.main;
    if (screenshotUI.visible) {
      return [shellPart(SHELL, 'still', '', box(global.stage))];
    }
    if (modalCount > 0 || overview.visible) {
      // The calendar's menu lists notifications, and what is no menu or dialog is a switcher.
      const isMenu = !overview.visible && panel.menuManager.activeMenu && panel.menuManager.activeMenu !== panel.statusArea.dateMenu.menu;
      /** @type {Kind} */
      const kind = actionMode === Shell.ActionMode.SYSTEM_MODAL ? 'runbox' : isMenu ? 'normal' : 'previews';
      return [...parts, shellPart(SHELL, kind, overview.visible ? 'Overview' : '', box(global.stage))];
    }
    return [...parts, ...this.bars().map((actor, i) => shellPart(FIRST_BAR + i, 'bar', actor.contains(panel) ? 'Top bar' : '', place(actor)))];
  }

  /**
   * @param {Meta.WindowActor} actor
   * @returns {Window[]}
   */
  describe(actor) {
    const window = actor.meta_window;
    if (!window || actor.is_destroyed()) {
      return [];
    }
    const frame = window.get_frame_rect();
    const native = window.get_client_type() === Meta.WindowClientType.WAYLAND;
    let kind = KINDS.get(window.get_window_type()) ?? (window.is_override_redirect() ? 'popup' : 'normal');
    if (native && kind === 'menu' && !this.menuHasInput()) {
      // Wayland has one kind for all that pops up, and only tooltips are a line or two high.
      kind = frame.height < 60 || this.at(frame.x + frame.width / 2, frame.y + frame.height / 2) !== window ? 'tooltip' : 'popup';
    }
    return [{
      id: window.get_id(), ...processOf(window), classes: classesOf(window), title: window.get_title() ?? '', kind,
      frame: box(frame), surface: box(native ? window.get_buffer_rect() : window.frame_rect_to_client_rect(frame)),
      parent: window.get_transient_for()?.get_id() ?? 0, shown: actor.visible && !window.minimized,
      modal: window.get_window_type() === WindowType.MODAL_DIALOG,
    }];
  }

  /** Returns the id of what gets the keys. */
  focus() {
    return this.main.modalCount > 0 ? SHELL : global.display.focus_window?.get_id() ?? 0;
  }

  /** @returns {Omit<State, 'held'>} */
  state() {
    const { display, stage } = global;
    /** @type {Meta.CursorTracker} Before GNOME 48 it belongs to the display. */
    const tracker = global.backend.get_cursor_tracker?.() ?? Reflect.get(Meta.CursorTracker, 'get_for_display')(display);
    const [point] = tracker.get_pointer();
    const { x, y } = point ?? { x: 0, y: 0 };
    return {
      monitors: this.main.layoutManager.monitors.map((_monitor, i) => {
        const area = box(display.get_monitor_geometry(i));
        return { area, zoom: stage.get_capture_final_size(rectangle(area))[3], scale: display.get_monitor_scale(i) };
      }),
      windows: [...this.shellParts(), ...this.actors().reverse().flatMap((actor) => this.describe(actor))],
      focus: this.focus(),
      recent: display.get_tab_list(Meta.TabList.NORMAL_ALL, global.workspace_manager.get_active_workspace()).map((window) => window.get_id()),
      pointer: [x, y],
      under: this.idAt(x, y),
    };
  }
}
