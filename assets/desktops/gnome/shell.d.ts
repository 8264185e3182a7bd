// The parts of GNOME Shell that its published types leave out.
import '@girs/gjs';
import '@girs/gjs/dom';
import '@girs/gnome-shell/ambient';
import '@girs/gnome-shell/extensions/global';

import type Clutter from 'gi://Clutter';
import type Gio from 'gi://Gio';
import type * as Published from 'resource:///org/gnome/shell/ui/main.js';

export type Main = typeof Published;

export interface LegacyImports {
  misc: { extensionUtils: { getCurrentExtension(): { dir: Gio.File } } };
  ui: { main: Main };
}
