type Column = Int32Array | Float64Array;

/** The column itself if it has room for `length` entries, or else a copy that has. */
export function withRoom<T extends Column>(column: T, length: number): T {
  if (length <= column.length) return column;
  const larger = new (column.constructor as new (length: number) => T)(Math.max(length, 2 * column.length));
  larger.set(column);
  return larger;
}

const INITIAL_CAPACITY = 256;

/**
 * Gives each distinct pair of an int32 and an integer of up to 53 bits an index, counting from 0, with no allocation
 * per call. With a parent's index as the first member it is a tree whose parents come before their children.
 */
export class PairTable {
  size = 0;
  firsts = new Int32Array(INITIAL_CAPACITY);
  seconds = new Float64Array(INITIAL_CAPACITY);
  /** Open addressing, at most half full. A slot holds an index plus one. */
  #slots = new Int32Array(2 * INITIAL_CAPACITY);

  intern(first: number, second: number): number {
    const slot = this.#slotOf(first, second);
    const found = this.#slots[slot]!;
    if (found !== 0) return found - 1;
    const index = this.size++;
    this.firsts[index] = first;
    this.seconds[index] = second;
    this.#slots[slot] = index + 1;
    if (this.size === this.firsts.length) this.#grow();
    return index;
  }

  #slotOf(first: number, second: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    const mixed = Math.imul(first, 0x9e3779b1) ^ Math.imul(second | 0, 0x85ebca6b) ^ ((second / 2 ** 32) | 0);
    const hash = Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d);
    for (let slot = (hash ^ (hash >>> 13)) & mask; ; slot = (slot + 1) & mask) {
      const index = slots[slot]! - 1;
      if (index < 0 || (this.firsts[index] === first && this.seconds[index] === second)) return slot;
    }
  }

  #grow(): void {
    this.firsts = withRoom(this.firsts, this.size + 1);
    this.seconds = withRoom(this.seconds, this.size + 1);
    this.#slots = new Int32Array(2 * this.firsts.length);
    for (let index = 0; index < this.size; index++) {
      this.#slots[this.#slotOf(this.firsts[index]!, this.seconds[index]!)] = index + 1;
    }
  }
}
