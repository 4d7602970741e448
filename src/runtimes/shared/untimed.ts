import type { Address, Time } from '../../model/address.ts';
import type { CodeIndex, Found } from './code-index.ts';

/** Looks up code whose announcements have no usable times, where an address that was reused cannot be named. */
export class UntimedLookup<T> {
  readonly #index: CodeIndex<T>;
  readonly #same: (a: T, b: T) => boolean;
  #metReuse = false;

  constructor(index: CodeIndex<T>, same: (a: T, b: T) => boolean) {
    this.#index = index;
    this.#same = same;
  }

  find(address: Address, _time: Time): Found<T> | null {
    const found = this.#index.findSole(address, this.#same);
    if (found !== 'several') return found;
    this.#metReuse = true;
    return null;
  }

  /** `reason` says why there are no times, and what to do. */
  notes(reason: string): string[] {
    return this.#metReuse ? [`Samples at addresses that held several pieces of code are unresolved: ${reason}`] : [];
  }
}
