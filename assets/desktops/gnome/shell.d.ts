// The parts of GNOME Shell that its published types leave out.
import type Clutter from 'gi://Clutter';
import type Gio from 'gi://Gio';
import type Shell from 'gi://Shell';
import type * as Published from 'resource:///org/gnome/shell/ui/main.js';

export type Main = Omit<typeof Published, 'actionMode' | 'layoutManager'> & {
  actionMode: Shell.ActionMode;
  messageTray: { _bannerBin: Clutter.Actor };
  layoutManager: { monitors: object[]; _trackedActors: { actor: Clutter.Actor; affectsInputRegion?: boolean }[] };
  panel: { menuManager: { activeMenu: object | null } };
};

export interface LegacyImports {
  misc: { extensionUtils: { getCurrentExtension(): { dir: Gio.File } } };
  ui: { main: Main };
}
