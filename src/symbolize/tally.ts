import { PairTable, withRoom } from './pair-table.ts';
import { MAX_EVENTS } from './pending-samples.ts';

/** Sums of samples and of their periods, for each distinct pair. */
class Sums {
  readonly keys = new PairTable(Int32Array);
  counts = new Float64Array(256);
  weights = new Float64Array(256);

  add(first: number, second: number, count: number, weight: number): void {
    const index = this.keys.intern(first, second);
    if (index === this.counts.length) {
      this.counts = withRoom(this.counts, index + 1);
      this.weights = withRoom(this.weights, index + 1);
    }
    this.counts[index]! += count;
    this.weights[index]! += weight;
  }
}

type HitVisitor = (location: number, thread: number, event: number, count: number, weight: number) => void;

/** The named samples of one profile. */
export class Tally {
  /** The profile's column for each event, where that is not its own index. Events may share one. */
  columns: readonly number[] = [];
  readonly #hits = new Sums();
  readonly #stacks = new Sums();

  add(location: number, stack: number, thread: number, event: number, count: number, weight: number): void {
    this.#hits.add(location, thread * MAX_EVENTS + event, count, weight);
    this.#stacks.add(stack, event, count, weight);
  }

  forEachHit(visit: HitVisitor): void {
    for (let index = 0; index < this.#hits.keys.size; index++) this.#visitHit(index, visit);
  }

  /** Returns a function that visits the hits of one group. `groupOf` has a group for each location. */
  hitsByGroup(groupOf: Int32Array, groups: number): (group: number, visit: HitVisitor) => void {
    const { keys } = this.#hits;
    const first = new Int32Array(groups).fill(-1);
    const next = new Int32Array(keys.size);
    for (let index = keys.size - 1; index >= 0; index--) {
      const group = groupOf[keys.firsts[index]!]!;
      next[index] = first[group]!;
      first[group] = index;
    }
    return (group, visit) => {
      for (let index = first[group]!; index >= 0; index = next[index]!) this.#visitHit(index, visit);
    };
  }

  #visitHit(index: number, visit: HitVisitor): void {
    const { keys, counts, weights } = this.#hits;
    const key = keys.seconds[index]!;
    const event = key % MAX_EVENTS;
    const thread = Math.floor(key / MAX_EVENTS);
    visit(keys.firsts[index]!, thread, this.columns[event] ?? event, counts[index]!, weights[index]!);
  }

  forEachStack(visit: (stack: number, event: number, count: number, weight: number) => void): void {
    const { keys, counts, weights } = this.#stacks;
    for (let index = 0; index < keys.size; index++) {
      const event = keys.seconds[index]!;
      visit(keys.firsts[index]!, this.columns[event] ?? event, counts[index]!, weights[index]!);
    }
  }
}
