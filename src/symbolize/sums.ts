import { PairTable, withRoom } from './pair-table.ts';

const FIRST = 0;
const SECOND = 1;
const COUNT = 2;
const WEIGHT = 3;
const FIELDS = 4;

/**
 * Sums of samples and of their periods, for each distinct pair whose first member is a small index. Most of those only
 * ever come with one second member, so that pair is found without hashing.
 */
export class Sums {
  size = 0;
  #rows = new Float64Array(256 * FIELDS);
  /** By first member: its earliest row, plus one. */
  #earliest = new Int32Array(256);
  readonly #later = new PairTable();
  #laterRows = new Int32Array(256);

  add(first: number, second: number, count: number, weight: number): void {
    const at = FIELDS * this.#rowOf(first, second);
    this.#rows[at + COUNT]! += count;
    this.#rows[at + WEIGHT]! += weight;
  }

  firstAt(row: number): number {
    return this.#rows[FIELDS * row + FIRST]! | 0;
  }

  secondAt(row: number): number {
    return this.#rows[FIELDS * row + SECOND]! | 0;
  }

  countAt(row: number): number {
    return this.#rows[FIELDS * row + COUNT]!;
  }

  weightAt(row: number): number {
    return this.#rows[FIELDS * row + WEIGHT]!;
  }

  #rowOf(first: number, second: number): number {
    if (first >= this.#earliest.length) this.#earliest = withRoom(this.#earliest, first + 1);
    if (this.#earliest[first] === 0) this.#earliest[first] = this.#append(first, second) + 1;
    const earliest = this.#earliest[first]! - 1;
    if (this.#rows[FIELDS * earliest + SECOND] === second) return earliest;
    const known = this.#later.size;
    const index = this.#later.intern(first, second);
    if (index === known) {
      this.#laterRows = withRoom(this.#laterRows, index + 1);
      this.#laterRows[index] = this.#append(first, second);
    }
    return this.#laterRows[index]!;
  }

  #append(first: number, second: number): number {
    const at = FIELDS * this.size;
    this.#rows = withRoom(this.#rows, at + FIELDS);
    this.#rows[at + FIRST] = first;
    this.#rows[at + SECOND] = second;
    return this.size++;
  }
}
