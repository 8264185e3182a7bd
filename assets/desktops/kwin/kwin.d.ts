// The parts of KWin 6's scripting that the helper uses.

interface Signal<Args extends unknown[] = []> {
  connect(handler: (...args: Args) => void): void;
}

interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface KWindow {
  internalId: { toString(): string };
  pid: number;
  resourceClass: string;
  resourceName: string;
  desktopFileName: string;
  caption: string;
  frameGeometry: Rect;
  bufferGeometry: Rect;
  clientGeometry: Rect;
  transientFor: KWindow | null;
  modal: boolean;
  desktops: unknown[];
  activities: string[];
  deleted: boolean;
  hidden: boolean;
  minimized: boolean;
  managed: boolean;
  dialog: boolean;
  utility: boolean;
  dock: boolean;
  desktopWindow: boolean;
  popupWindow: boolean;
  popupMenu: boolean;
  dropdownMenu: boolean;
  comboBox: boolean;
  tooltip: boolean;
  dndIcon: boolean;
  notification: boolean;
  criticalNotification: boolean;
  frameGeometryChanged: Signal;
  minimizedChanged: Signal;
  desktopsChanged: Signal;
}

declare const workspace: {
  stackingOrder: KWindow[];
  screens: { geometry: Rect; devicePixelRatio: number }[];
  virtualScreenGeometry: Rect;
  activeWindow: KWindow | null;
  currentDesktop: unknown;
  currentActivity: string;
  cursorPos: { x: number; y: number };
  windowAt(point: { x: number; y: number }, count: number): KWindow[];
  isEffectActive(name: string): boolean;
  windowAdded: Signal<[KWindow]>;
  windowRemoved: Signal<[KWindow]>;
  windowActivated: Signal<[KWindow | null]>;
  currentDesktopChanged: Signal;
  currentActivityChanged: Signal;
  cursorPosChanged: Signal;
};

declare class QTimer {
  interval: number;
  singleShot: boolean;
  timeout: Signal;
  start(): void;
}

declare function callDBus(name: string, path: string, iface: string, method: string, ...args: (string | ((reply: string) => void))[]): void;

declare function registerShortcut(name: string, title: string, keys: string, pressed: () => void): boolean;
