// With `perf record -e '{cycles,instructions}:S'` only the leader fires, and its samples carry the running count of
// every member of the group. What a count has grown by is the period of that member's sample.
import { uint64At } from '../../model/address.ts';

export const READ = { timeEnabled: 1, timeRunning: 2, id: 4, group: 8, lost: 16 } as const;

/** Where the values of one sample lie in its record. */
export class CounterValues {
  count = 0;
  /** The offset of whatever follows them. */
  end = 0;
  #first = 0;
  #stride = 0;
  #idDistance = -1;
  /** By counter, then by thread. */
  readonly #previous = new Map<number, Map<number, number>>();

  /** At least 8 bytes must lie at `at`. */
  locate(view: DataView, at: number, readFormat: number): void {
    const bytesOf = (bit: number): number => (readFormat & bit ? 8 : 0);
    const times = bytesOf(READ.timeEnabled) + bytesOf(READ.timeRunning);
    const group = (readFormat & READ.group) !== 0;
    this.count = group ? uint64At(view, at) : 1;
    this.#first = group ? at + 8 + times : at;
    this.#stride = 8 + (group ? 0 : times) + bytesOf(READ.id) + bytesOf(READ.lost);
    this.#idDistance = readFormat & READ.id ? 8 + (group ? 0 : times) : -1;
    this.end = this.#first + this.count * this.#stride;
  }

  /** Values without ids cannot be told apart. */
  get identified(): boolean {
    return this.#idDistance >= 0;
  }

  idOf(view: DataView, index: number): number {
    return uint64At(view, this.#first + index * this.#stride + this.#idDistance);
  }

  /** How much a value has grown since the last sample of its counter in that thread. */
  takeGrowth(view: DataView, index: number, thread: number): number {
    const id = this.idOf(view, index);
    const byThread = this.#previous.get(id) ?? new Map<number, number>();
    const value = uint64At(view, this.#first + index * this.#stride);
    const growth = value - (byThread.get(thread) ?? 0);
    this.#previous.set(id, byThread.set(thread, value));
    return growth;
  }
}
