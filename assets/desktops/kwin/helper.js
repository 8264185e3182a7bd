// @ts-check
// Chaperone loads this script for one run, once the screen is shared, and puts its own
// name on the bus in PEER. The script talks to nobody else, and ends when that stops answering.

/** @import { Answer, Box, Chord, Kind, Message, Request, State, Window } from '../protocol' */

const PEER = '@PEER@';

// These times are in milliseconds.
const LOST_TIME = 8000;
/** A window that has closed may be drawn this long. */
const FADE_TIME = 2000;
/** KWin does not tell which keys are down, so those of a global key are taken to be for this long. */
const HOLD_TIME = 1000;

/** How far the pointer may move without counting as the user's move. */
const JITTER = 8;
const PREVIEWS = 1;
const PREVIEW_EFFECTS = ['overview', 'windowview', 'cube', 'tileseditor', 'zoom', 'thumbnailaside'];

/** @type {Map<number, number>} When each window last changed its place. */
const changed = new Map();
/** @type {{window: Window, at: number}[]} */
let closed = [];
/** @type {number[]} */
let recent = [];
/** @type {Chord[]} */
let chords = [];
/** @type {Set<string>} */
const registered = new Set();
let chordPressed = 0;
let previewsSeen = 0;
/** Where the pointer was after its last move that counted, and where Chaperone is about to put it. */
let rest = pointer();
let aim = rest;

/** @returns {[number, number]} */
function pointer() {
  return [workspace.cursorPos.x, workspace.cursorPos.y];
}

/**
 * @param {Rect} r
 * @returns {Box}
 */
function box(r) {
  return [r.x, r.y, r.width, r.height];
}

/** @param {KWindow | null | undefined} window */
function idOf(window) {
  return window ? parseInt(window.internalId.toString().replace(/[^0-9a-f]/g, '').slice(-13), 16) : 0;
}

/**
 * @param {KWindow} w
 * @returns {Kind}
 */
function kindOf(w) {
  // KWin's own windows include the switcher, and the tooltips of Plasma's panel show windows in small.
  if (w.resourceClass === '' && w.pid <= 0 || w.tooltip && /plasmashell$/.test(w.resourceClass)) {
    return 'previews';
  }
  /** @type {[boolean, Kind][]} */
  const kinds = [
    [w.tooltip || w.dndIcon, 'tooltip'], [w.comboBox, 'list'], [w.notification || w.criticalNotification, 'notice'], [w.dock, 'bar'],
    [w.popupMenu || w.dropdownMenu || w.popupWindow, 'menu'], [!w.managed, 'popup'], [w.dialog || w.utility, 'dialog'],
  ];
  return kinds.find(([is]) => is)?.[1] ?? 'normal';
}

/**
 * @param {KWindow} w
 * @returns {Window}
 */
function describe(w) {
  const here = (w.desktops.length === 0 || w.desktops.includes(workspace.currentDesktop)) &&
    (w.activities.length === 0 || w.activities.includes(workspace.currentActivity));
  const decorated = w.clientGeometry.height < w.frameGeometry.height;
  return {
    id: idOf(w), pid: w.pid, classes: [w.resourceClass, w.resourceName, w.desktopFileName].filter((name) => name), title: w.caption, kind: kindOf(w),
    frame: box(w.frameGeometry), surface: box(decorated ? w.clientGeometry : w.bufferGeometry), parent: idOf(w.transientFor),
    modal: w.modal, shown: here && !w.minimized && !w.hidden, still: Date.now() - (changed.get(idOf(w)) ?? 0),
  };
}

/** @returns {State} */
function state() {
  const now = Date.now();
  closed = closed.filter(({ at }) => now - at < FADE_TIME);
  const windows = workspace.stackingOrder.filter((w) => !w.deleted).map(describe).reverse()
    .concat(closed.map(({ window, at }) => Object.assign(window, { shown: false, still: now - at })));
  const previews = PREVIEW_EFFECTS.some((name) => workspace.isEffectActive(name));
  previewsSeen = previews ? now : previewsSeen;
  if (now - previewsSeen < HOLD_TIME) {
    const all = box(workspace.virtualScreenGeometry);
    windows.unshift({ id: PREVIEWS, pid: 0, classes: ['KWin'], title: '', kind: 'previews', frame: all, surface: all, parent: 0, shown: true, still: FADE_TIME });
  }
  return {
    monitors: workspace.screens.map((screen) => ({ area: box(screen.geometry), zoom: screen.devicePixelRatio, scale: screen.devicePixelRatio })),
    windows, focus: previews ? PREVIEWS : idOf(workspace.activeWindow), recent,
    pointer: pointer(), under: previews ? PREVIEWS : under(), held: now - chordPressed < HOLD_TIME,
  };
}

function under() {
  return idOf(workspace.windowAt(workspace.cursorPos, 1)[0]);
}

/** @param {number} id */
function find(id) {
  const window = workspace.stackingOrder.find((w) => !w.deleted && idOf(w) === id);
  if (!window) {
    throw new Error('the window has closed');
  }
  return window;
}

/** @param {Chord} chord */
function keysOf({ modifiers, key }) {
  /** @type {Record<string, string | undefined>} */
  const names = { super: 'Meta', enter: 'Return', pageup: 'PgUp', pagedown: 'PgDown' };
  return modifiers.concat(key).map((name) => names[name] ?? name).join('+');
}

/** A script cannot give a key back, so one that is no longer wanted only does nothing. */
function registerChords() {
  for (const keys of chords.map(keysOf).filter((keys) => !registered.has(keys))) {
    registered.add(keys);
    registerShortcut(`Chaperone ${keys}`, `Chaperone: ${keys}`, keys, () => {
      chordPressed = Date.now();
      tell({ did: 'chord', index: chords.map(keysOf).indexOf(keys) });
    });
  }
}

/**
 * @param {Request} request
 * @returns {Answer}
 */
function answer(request) {
  switch (request.op) {
    case 'state':
      return { state: state() };
    case 'move': {
      const [x, y, width, height] = request.area;
      find(request.window).frameGeometry = { x, y, width, height };
      break;
    }
    case 'focus':
    case 'activate':
      workspace.activeWindow = find(request.window);
      break;
    case 'aim':
      aim = [request.area[0], request.area[1]];
      break;
    case 'keys':
      chords = request.chords ?? [];
      registerChords();
  }
  return {};
}

/** @param {Message} message */
function tell(message) {
  callDBus(PEER, '/app/chaperone/Run', 'app.chaperone.Run', 'Tell', JSON.stringify(message));
}

const lost = new QTimer();
lost.interval = LOST_TIME;
lost.singleShot = true;
lost.timeout.connect(() => callDBus('org.kde.KWin', '/Scripting', 'org.kde.kwin.Scripting', 'unloadScript', 'chaperone'));

function serve() {
  lost.start();
  callDBus(PEER, '/app/chaperone/Run', 'app.chaperone.Run', 'Next', (text) => {
    /** @type {Request} */
    const request = JSON.parse(text);
    try {
      tell(Object.assign({ id: request.id }, answer(request)));
    } catch (error) {
      tell({ id: request.id, error: String(error) });
    }
    serve();
  });
}

/** @param {KWindow} w */
function touch(w) {
  changed.set(idOf(w), Date.now());
}

/** @param {KWindow} w */
function follow(w) {
  touch(w);
  for (const signal of [w.frameGeometryChanged, w.minimizedChanged, w.desktopsChanged]) {
    signal.connect(() => touch(w));
  }
}

/** @param {KWindow | null} w */
function noteFocus(w) {
  if (w && !w.desktopWindow && !w.dock) {
    touch(w); // It may have been raised.
    recent = [idOf(w)].concat(recent.filter((id) => id !== idOf(w)));
  }
}

workspace.stackingOrder.forEach((w) => {
  follow(w);
  noteFocus(w);
});
noteFocus(workspace.activeWindow);
workspace.windowAdded.connect(follow);
workspace.windowActivated.connect(noteFocus);
workspace.windowRemoved.connect((w) => closed.push({ window: describe(w), at: Date.now() }));
workspace.currentDesktopChanged.connect(() => workspace.stackingOrder.forEach(touch));
workspace.currentActivityChanged.connect(() => workspace.stackingOrder.forEach(touch));
workspace.cursorPosChanged.connect(() => {
  const [x, y] = pointer();
  if (Math.hypot(x - aim[0], y - aim[1]) <= JITTER) {
    rest = [x, y];
  } else if (Math.hypot(x - rest[0], y - rest[1]) > JITTER) {
    rest = [x, y];
    tell({ did: 'move', window: under() });
  }
});
serve();
