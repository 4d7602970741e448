type Column = Int32Array | Float64Array;

/** The column itself if it has room for `length` entries, or else a copy that has. */
export function withRoom<T extends Column>(column: T, length: number): T {
  if (length <= column.length) return column;
  // Pages that were never written take no memory, while each outgrown column does until it is collected.
  const larger = new (column.constructor as new (length: number) => T)(Math.max(length, 4 * column.length));
  larger.set(column);
  return larger;
}

const INITIAL_CAPACITY = 256;

/**
 * Gives each distinct pair of an int32 and an integer of up to 53 bits an index, counting from 0, with no allocation
 * per call. With a parent's index as the first member it is a tree whose parents come before their children.
 *
 * Most nodes of a call tree are added right after their parent. Such a pair is found by its place, and is not hashed.
 */
export class PairTable {
  size = 0;
  firsts = new Int32Array(INITIAL_CAPACITY);
  seconds: Column;
  /** Open addressing, at most half full. A slot holds an index plus one. */
  #slots = new Int32Array(2 * INITIAL_CAPACITY);
  #hashed = 0;

  /** Second members that all fit an Int32Array take half the memory in one. */
  constructor(Seconds: new (length: number) => Column = Float64Array) {
    this.seconds = new Seconds(INITIAL_CAPACITY);
  }

  intern(first: number, second: number): number {
    const next = first + 1;
    if (next >= 0 && next < this.size && this.firsts[next] === first && this.seconds[next] === second) return next;
    const slot = this.#slotOf(first, second);
    const found = this.#slots[slot]!;
    if (found !== 0) return found - 1;
    const index = this.#append(first, second);
    if (index === next) return index;
    this.#slots[slot] = index + 1;
    if (2 * ++this.#hashed > this.#slots.length) this.#rehash();
    return index;
  }

  /** For a tree, where the newest node can have no child yet. */
  child(parent: number, second: number): number {
    return parent + 1 === this.size ? this.#append(parent, second) : this.intern(parent, second);
  }

  /** Keeps the memory for the pairs to come. */
  clear(): void {
    this.size = 0;
    this.#hashed = 0;
    this.#slots.fill(0);
  }

  #append(first: number, second: number): number {
    const index = this.size++;
    if (index === this.firsts.length) {
      this.firsts = withRoom(this.firsts, this.size);
      this.seconds = withRoom(this.seconds, this.size);
    }
    this.firsts[index] = first;
    this.seconds[index] = second;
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

  #rehash(): void {
    this.#slots = new Int32Array(2 * this.#slots.length);
    for (let index = 0; index < this.size; index++) {
      const first = this.firsts[index]!;
      if (first + 1 !== index) this.#slots[this.#slotOf(first, this.seconds[index]!)] = index + 1;
    }
  }
}
