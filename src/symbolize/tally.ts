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

  forEachHit(visit: (location: number, thread: number, event: number, count: number, weight: number) => void): void {
    const { keys, counts, weights } = this.#hits;
    for (let index = 0; index < keys.size; index++) {
      const key = keys.seconds[index]!;
      const event = key % MAX_EVENTS;
      visit(
        keys.firsts[index]!,
        Math.floor(key / MAX_EVENTS),
        this.columns[event] ?? event,
        counts[index]!,
        weights[index]!,
      );
    }
  }

  forEachStack(visit: (stack: number, event: number, count: number, weight: number) => void): void {
    const { keys, counts, weights } = this.#stacks;
    for (let index = 0; index < keys.size; index++) {
      const event = keys.seconds[index]!;
      visit(keys.firsts[index]!, this.columns[event] ?? event, counts[index]!, weights[index]!);
    }
  }
}
