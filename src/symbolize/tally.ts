import { MAX_EVENTS } from './pending-samples.ts';
import { Sums } from './sums.ts';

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
    for (let index = 0; index < this.#hits.size; index++) this.#visitHit(index, visit);
  }

  /** Returns a function that visits the hits of one group. `groupOf` has a group for each location. */
  hitsByGroup(groupOf: Int32Array, groups: number): (group: number, visit: HitVisitor) => void {
    const sums = this.#hits;
    const first = new Int32Array(groups).fill(-1);
    const next = new Int32Array(sums.size);
    for (let index = sums.size - 1; index >= 0; index--) {
      const group = groupOf[sums.firstAt(index)]!;
      next[index] = first[group]!;
      first[group] = index;
    }
    return (group, visit) => {
      for (let index = first[group]!; index >= 0; index = next[index]!) this.#visitHit(index, visit);
    };
  }

  #visitHit(index: number, visit: HitVisitor): void {
    const sums = this.#hits;
    const key = sums.secondAt(index);
    const event = key % MAX_EVENTS;
    const thread = Math.floor(key / MAX_EVENTS);
    visit(sums.firstAt(index), thread, this.columns[event] ?? event, sums.countAt(index), sums.weightAt(index));
  }

  forEachStack(visit: (stack: number, event: number, count: number, weight: number) => void): void {
    const sums = this.#stacks;
    for (let index = 0; index < sums.size; index++) {
      const event = sums.secondAt(index);
      visit(sums.firstAt(index), this.columns[event] ?? event, sums.countAt(index), sums.weightAt(index));
    }
  }
}
