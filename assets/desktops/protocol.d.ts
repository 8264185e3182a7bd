// What passes between Chaperone and its helper inside a Wayland desktop, as JSON.
// The helper offers no service: it calls Next on Chaperone for each Request, and Tell
// with each Message. computer/screen/wayland/state.go has the same types.

/** x, y, width and height, in the desktop's own units. */
export type Box = [number, number, number, number];

export type Kind =
  | 'normal' | 'dialog' | 'menu' | 'list' | 'tooltip' | 'popup' | 'bar' | 'notice'
  /** A part of the desktop that shows other windows in small, such as its overview. */
  | 'previews'
  /** A picture of the whole screen that the desktop has taken. */
  | 'still'
  /** A part of the desktop that runs what is typed into it. */
  | 'runbox';

export interface Window {
  id: number;
  pid: number;
  /** Its application's name on the session bus, where the desktop does not know the process. */
  busName?: string;
  /** The names of its application, the best first. */
  classes: string[];
  title: string;
  kind: Kind;
  /** What the user sees of it, with its title bar. */
  frame: Box;
  /** What its application draws, with any shadow. */
  surface: Box;
  parent: number;
  shown: boolean;
  /** Whether it keeps all input from its parent. */
  modal?: boolean;
  /** For how many milliseconds it has kept its place. Only a helper that takes no pictures tells. */
  still?: number;
}

export interface Monitor {
  area: Box;
  /** Physical pixels to one of the desktop's units, and to one of an application's. */
  zoom: number;
  scale: number;
}

export interface State {
  monitors: Monitor[];
  /** From the top down. */
  windows: Window[];
  /** The window with the focus, and then those that had it before. */
  focus: number;
  recent: number[];
  pointer: [number, number];
  /** The window that a click would reach now. */
  under: number;
  /** Whether a modifier or a button is down. */
  held: boolean;
  capsLock?: boolean;
  /** How many of Chaperone's keys have arrived, modifiers aside. */
  keys?: number;
  /** Whether the focused field takes an Enter request. */
  takesText?: boolean;
}

export interface Chord {
  /** The modifiers, as in a chord of the settings. */
  modifiers: string[];
  keysym: number;
  key: string;
}

export type Request = { id: number } & (
  | { op: 'none' }
  | { op: 'state' }
  | { op: 'move'; window: number; area: Box }
  | { op: 'focus' | 'activate'; window: number }
  /** The pointer is about to go there, which is not the user's doing. */
  | { op: 'aim'; area: Box }
  | { op: 'keys'; chords?: Chord[] }
  /** Only the windows in "show" are drawn. */
  | { op: 'capture'; area: Box; zoom: number; show?: number[]; fresh?: boolean }
  | { op: 'mark'; index?: number; area: Box; png?: string }
  | { op: 'enter'; text: string }
  | { op: 'clip'; primary?: boolean; withText?: boolean }
);

export interface Clip {
  /** The application that had the focus when it was copied. */
  classes: string[];
  types: string[];
  /** Differs from one copy to the next. */
  serial: number;
  text?: string;
}

export interface Answer {
  state?: State;
  /** In base64. It is left out if the screen has not changed since the last. */
  png?: string;
  clip?: Clip;
}

/** Something that the user did. They end the helper with the sharing, or by switching it off. */
export type Notice = { did: 'end' } | { did: 'chord'; index: number } | { did: 'press' | 'move'; window: number };

export type Message = ({ id: number; error?: string } & Answer) | Notice;
