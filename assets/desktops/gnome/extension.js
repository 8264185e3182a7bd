// @ts-check
import * as Main from 'resource:///org/gnome/shell/ui/main.js';

import { awaitRuns } from './link.js';

export default class Chaperone {
  /** @type {(() => void) | undefined} */
  stop;

  enable() {
    this.stop = awaitRuns(/** @type {import('./shell').Main} */ (/** @type {unknown} */ (Main)));
  }

  disable() {
    this.stop?.();
  }
}
