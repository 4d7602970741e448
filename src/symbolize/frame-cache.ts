import type { Address, Time } from '../model/address.ts';

/** The `unit` of an address outside all code. */
export const NO_UNIT = -1;

const SLOT_BITS = 17;
const ADDRESS = 0;
const STAMP = 1;
const FROM = 2;
const UNTIL = 3;
const UNIT = 4;
const OFFSET = 5;
const LOCATION = 6;
const FIELDS = 7;

function placeOf(address: Address): number {
  return FIELDS * (Math.imul(address | 0, 0x9e3779b1) >>> (32 - SLOT_BITS));
}

/**
 * What addresses meant, and for which times. An entry answers only for the stamp that it was stored with, and gives
 * way to any other address that needs its slot.
 */
export class FrameCache {
  readonly #fields = new Float64Array(FIELDS << SLOT_BITS);
  /** The entry that was last found or stored. */
  #at = 0;

  /** An entry with either stamp answers. Stamps are not 0. */
  find(address: Address, time: Time, stamp: number, otherStamp: number): boolean {
    const fields = this.#fields;
    const at = placeOf(address);
    this.#at = at;
    if (fields[at + ADDRESS] !== address) return false;
    const current = fields[at + STAMP] === stamp || fields[at + STAMP] === otherStamp;
    return current && time >= fields[at + FROM]! && time < fields[at + UNTIL]!;
  }

  store(stamp: number, address: Address, from: Time, until: Time, unit: number, offset: number): void {
    const fields = this.#fields;
    const at = placeOf(address);
    this.#at = at;
    fields[at + ADDRESS] = address;
    fields[at + STAMP] = stamp;
    fields[at + FROM] = from;
    fields[at + UNTIL] = until;
    fields[at + UNIT] = unit;
    fields[at + OFFSET] = offset;
    fields[at + LOCATION] = -1;
  }

  get stamp(): number {
    return this.#fields[this.#at + STAMP]!;
  }

  get from(): Time {
    return this.#fields[this.#at + FROM]!;
  }

  get until(): Time {
    return this.#fields[this.#at + UNTIL]!;
  }

  get unit(): number {
    return this.#fields[this.#at + UNIT]! | 0;
  }

  get offset(): number {
    return this.#fields[this.#at + OFFSET]!;
  }

  /** -1 until it is set, which it is only for an address that was itself sampled. */
  get location(): number {
    return this.#fields[this.#at + LOCATION]! | 0;
  }

  set location(location: number) {
    this.#fields[this.#at + LOCATION] = location;
  }
}
