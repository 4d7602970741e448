import type { Time } from '../model/address.ts';
import type { Window } from '../model/events.ts';

export const UNDECIDED = -2;
export const DROPPED = -1;

/** The spans of time whose samples are kept. A harness announces them only after they have passed. */
export class Windows {
  readonly #windows: Window[] = [];
  #decidedUntil: Time = Number.NEGATIVE_INFINITY;

  keep(window: Window): void {
    this.#windows.push(window);
  }

  decide(until: Time): void {
    this.#decidedUntil = Math.max(this.#decidedUntil, until);
  }

  /** The label of the window that holds a sample, or DROPPED, or UNDECIDED. */
  labelAt(pid: number, time: Time): number {
    if (time >= this.#decidedUntil) return UNDECIDED;
    // Samples belong to recent windows, if to any.
    for (let index = this.#windows.length - 1; index >= 0; index--) {
      const window = this.#windows[index]!;
      if (time >= window.start && time < window.end && (window.pid === null || window.pid === pid)) return window.label;
    }
    return DROPPED;
  }

  /** How much of [from, until) the windows of one label cover. */
  durationOf(label: number, from: Time, until: Time): number {
    return this.#windows
      .filter((window) => window.label === label)
      .reduce((sum, window) => sum + Math.max(0, Math.min(window.end, until) - Math.max(window.start, from)), 0);
  }
}
