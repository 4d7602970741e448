import type { Address } from '../../model/address.ts';

export interface Range {
  start: Address;
  size: number;
}

/** Address ranges in order of their start. They may be empty, nested or repeated. */
export class RangeIndex {
  private readonly starts: Float64Array;
  private readonly sizes: Float64Array;
  private readonly ids: Uint32Array;
  /** For each position, the nearest earlier one that reaches further; -1 for none. */
  private readonly enclosing: Int32Array;

  /** A range's id is its index in the arguments. One whose start is NaN, or 4 GiB past the lowest, is left out. */
  constructor(starts: Float64Array, sizes: Float64Array) {
    this.ids = idsInOrder(starts);
    const count = this.ids.length;
    this.starts = new Float64Array(count);
    this.sizes = new Float64Array(count);
    this.enclosing = new Int32Array(count);
    for (let position = 0; position < count; position++) {
      const start = starts[this.ids[position]!]!;
      const size = sizes[this.ids[position]!]!;
      this.starts[position] = start;
      this.sizes[position] = size;
      this.enclosing[position] = this.reachingPast(start + size, position - 1);
    }
  }

  /** The range with the latest start among those that hold the address. */
  covering(address: Address): Range | null {
    const position = this.reachingPast(address, this.countUpTo(address) - 1);
    return position < 0 ? null : { start: this.starts[position]!, size: this.sizes[position]! };
  }

  /** The last start at or before the address; -Infinity for none. */
  startBefore(address: Address): Address {
    return this.starts[this.countUpTo(address) - 1] ?? -Infinity;
  }

  /** The first start past the address; Infinity for none. */
  startAfter(address: Address): Address {
    return this.starts[this.countUpTo(address)] ?? Infinity;
  }

  idsStartingAt(address: Address): Uint32Array {
    return this.ids.subarray(this.countUpTo(address - 1), this.countUpTo(address));
  }

  private reachingPast(address: Address, from: number): number {
    let position = from;
    while (position >= 0 && this.starts[position]! + this.sizes[position]! <= address)
      position = this.enclosing[position]!;
    return position;
  }

  private countUpTo(address: Address): number {
    let low = 0;
    let high = this.starts.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.starts[middle]! <= address) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** Packs each offset and id into one 64-bit key, since a sort without a comparator runs natively. */
function idsInOrder(starts: Float64Array): Uint32Array {
  let lowest = Infinity;
  for (let id = 0; id < starts.length; id++) if (starts[id]! < lowest) lowest = starts[id]!;
  const halves = new Uint32Array(2 * starts.length);
  let count = 0;
  for (let id = 0; id < starts.length; id++) {
    const offset = starts[id]! - lowest;
    if (!(offset < 2 ** 32)) continue;
    halves[2 * count] = id;
    halves[2 * count++ + 1] = offset;
  }
  new BigUint64Array(halves.buffer, 0, count).sort();
  const ids = new Uint32Array(count);
  for (let position = 0; position < count; position++) ids[position] = halves[2 * position]!;
  return ids;
}
