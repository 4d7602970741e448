import type { Address, Time } from '../model/address.ts';
import { PairTable, withRoom } from './pair-table.ts';
import { RawStacks } from './raw-stacks.ts';
import { UNDECIDED } from './windows.ts';

/** The `location` of a row whose stack still holds addresses. */
export const UNNAMED = -1;
/** Stands between the indices that share one key. */
export const MAX_EVENTS = 1024;

/** Up to here each waiting sample keeps its exact time. */
const EXACT_ROWS = 1 << 16;
const SMALL_TREE = 1 << 17;

/**
 * The samples that wait for their code to be announced, or for their window to be decided.
 *
 * A runtime may keep quiet for the whole run, so old rows with the same stack are merged, and memory follows the number
 * of distinct stacks. A merged row remembers its first and last time; if the code at its address changed in between, it
 * is counted as unresolved rather than given either name.
 */
export class PendingSamples {
  size = 0;
  rawStacks = new RawStacks();
  firstTimes = new Float64Array(1024);
  lastTimes = new Float64Array(1024);
  /** The sampled ones. */
  addresses = new Float64Array(1024);
  counts = new Float64Array(1024);
  weights = new Float64Array(1024);
  threads = new Int32Array(1024);
  events = new Int32Array(1024);
  labels = new Int32Array(1024);
  /** The callers' node in `rawStacks` while `locations` is UNNAMED, and then a node of the named tree. */
  stacks = new Int32Array(1024);
  locations = new Int32Array(1024);
  #spareStacks = new RawStacks();
  /** The rows before this one have all been offered by a sweep. */
  #offered = 0;
  #rowLimit = EXACT_ROWS;
  #treeLimit = SMALL_TREE;

  add(thread: number, event: number, time: Time, weight: number, address: Address, callers: number): void {
    const row = this.size++;
    if (row === this.counts.length) this.#grow();
    this.firstTimes[row] = time;
    this.lastTimes[row] = time;
    this.counts[row] = 1;
    this.weights[row] = weight;
    this.threads[row] = thread;
    this.events[row] = event;
    this.labels[row] = UNDECIDED;
    this.addresses[row] = address;
    this.stacks[row] = callers;
    this.locations[row] = UNNAMED;
  }

  /**
   * Offers `take` the rows up to `final`, before which none is still to come, and removes those that it returns true
   * for. It keeps the rest small.
   */
  sweep(final: Time, onlyNew: boolean, take: (row: number) => boolean): void {
    let start = onlyNew ? this.#offered : 0;
    this.#filter(start, (row) => this.lastTimes[row]! > final || !take(row));
    if (this.size > this.#rowLimit) {
      this.#mergeOlderHalf(final);
      this.#rowLimit = Math.max(EXACT_ROWS, 2 * this.size);
      start = 0;
    }
    for (this.#offered = start; this.#offered < this.size && this.lastTimes[this.#offered]! <= final; ) this.#offered++;
    if (this.rawStacks.nodes.size > this.#treeLimit) {
      this.#dropUnusedStacks();
      this.#treeLimit = Math.max(SMALL_TREE, 2 * this.rawStacks.nodes.size);
    }
  }

  #filter(start: number, keep: (row: number, newRow: number) => boolean): void {
    let kept = start;
    for (let row = start; row < this.size; row++) {
      if (!keep(row, kept)) continue;
      if (kept !== row) this.#move(row, kept);
      kept++;
    }
    this.size = kept;
  }

  #mergeOlderHalf(final: Time): void {
    const half = this.size / 2;
    const kinds = new PairTable();
    const stacks = new PairTable();
    const groups = new PairTable();
    const rowOfGroup: number[] = [];
    this.#filter(0, (row, newRow) => {
      if (row >= half || this.labels[row] === UNDECIDED || this.lastTimes[row]! > final) return true;
      const kind = kinds.intern(this.labels[row]!, this.threads[row]! * MAX_EVENTS + this.events[row]!);
      const group = groups.intern(stacks.intern(this.stacks[row]!, this.addresses[row]!), kind);
      const into = rowOfGroup[group];
      if (into === undefined) {
        rowOfGroup[group] = newRow;
        return true;
      }
      this.firstTimes[into] = Math.min(this.firstTimes[into]!, this.firstTimes[row]!);
      this.lastTimes[into] = Math.max(this.lastTimes[into]!, this.lastTimes[row]!);
      this.counts[into]! += this.counts[row]!;
      this.weights[into]! += this.weights[row]!;
      return false;
    });
  }

  #dropUnusedStacks(): void {
    const fresh = this.#spareStacks;
    fresh.clear();
    const copy = fresh.copierFrom(this.rawStacks);
    for (let row = 0; row < this.size; row++) {
      if (this.locations[row] === UNNAMED) this.stacks[row] = copy(this.stacks[row]!);
    }
    this.#spareStacks = this.rawStacks;
    this.rawStacks = fresh;
  }

  #move(from: number, to: number): void {
    this.firstTimes[to] = this.firstTimes[from]!;
    this.lastTimes[to] = this.lastTimes[from]!;
    this.addresses[to] = this.addresses[from]!;
    this.counts[to] = this.counts[from]!;
    this.weights[to] = this.weights[from]!;
    this.threads[to] = this.threads[from]!;
    this.events[to] = this.events[from]!;
    this.labels[to] = this.labels[from]!;
    this.stacks[to] = this.stacks[from]!;
    this.locations[to] = this.locations[from]!;
  }

  #grow(): void {
    for (const name of ['firstTimes', 'lastTimes', 'addresses', 'counts', 'weights'] as const) {
      this[name] = withRoom(this[name], this.size);
    }
    for (const name of ['threads', 'events', 'labels', 'stacks', 'locations'] as const) {
      this[name] = withRoom(this[name], this.size);
    }
  }
}
