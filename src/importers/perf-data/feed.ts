import type { Description } from '../../formats/perf-file/description.ts';
import type { Time } from '../../model/address.ts';
import type { EventSink, Mapping } from '../../model/events.ts';
import type { Symbolizer } from '../../symbolize/symbolizer.ts';
import type { MappingRepair } from './mappings.ts';

/** Naming has a cost for each pass, so it waits for this many samples. */
const SAMPLES_A_PASS = 2 ** 13;
/** For a file without rounds: far more samples than the kernel's rings hold by default. */
const SAMPLES_A_ROUND = 2 ** 16;

/**
 * Passes a file's events to the symbolizer, and keeps their account.
 *
 * perf writes one CPU's ring after another, and ends each such round with a record. Everything up to the latest time
 * of one round has been written by the end of the next.
 */
export class Feed implements EventSink {
  /** By the event's index in the file. */
  readonly samples: number[] = [];
  readonly lostSamples: number[] = [];
  readonly throttles: number[] = [];
  /** Lost records of any kind. */
  lostRecords = 0;
  firstTime: Time = Number.POSITIVE_INFINITY;
  lastTime: Time = Number.NEGATIVE_INFINITY;
  readonly #symbolizer: Symbolizer;
  readonly #description: Description;
  readonly #mappings: MappingRepair;
  #previousRoundEnd: Time = Number.NEGATIVE_INFINITY;
  #sinceRound = 0;
  #sincePass = 0;

  constructor(symbolizer: Symbolizer, description: Description, mappings: MappingRepair) {
    this.#symbolizer = symbolizer;
    this.#description = description;
    this.#mappings = mappings;
    symbolizer.windows.keep({ pid: null, start: Number.NEGATIVE_INFINITY, end: Number.POSITIVE_INFINITY, label: 0 });
    symbolizer.windows.decide(Number.POSITIVE_INFINITY);
  }

  sample(
    event: number,
    pid: number,
    tid: number,
    time: Time,
    period: number,
    frames: Float64Array,
    depth: number,
  ): void {
    this.samples[event] = (this.samples[event] ?? 0) + 1;
    if (time < this.firstTime) this.firstTime = time;
    if (time > this.lastTime) this.lastTime = time;
    this.#symbolizer.sample(event, pid, tid, time, period, frames, depth);
    if (++this.#sinceRound === SAMPLES_A_ROUND) this.endRound();
  }

  mapping(pid: number, time: Time, mapping: Mapping): void {
    for (const each of this.#mappings.repair(pid, mapping)) this.#symbolizer.mapping(pid, time, each);
  }

  fork(pid: number, tid: number, parentPid: number, parentTid: number, time: Time): void {
    this.#symbolizer.fork(pid, tid, parentPid, parentTid, time);
  }

  name(pid: number, tid: number, time: Time, name: string, exec: boolean): void {
    this.#symbolizer.name(pid, tid, time, name, exec);
  }

  exit(pid: number, tid: number, time: Time): void {
    this.#symbolizer.exit(pid, tid, time);
  }

  lost(event: number | null, count: number): void {
    if (event === null) this.lostRecords += count;
    else this.lostSamples[event] = (this.lostSamples[event] ?? 0) + count;
  }

  throttled(event: number): void {
    this.throttles[event] = (this.throttles[event] ?? 0) + 1;
  }

  endRound(): void {
    this.#sincePass += this.#sinceRound;
    this.#sinceRound = 0;
    if (this.#sincePass >= SAMPLES_A_PASS) {
      this.#sincePass = 0;
      this.#mappings.applyBuildIds(this.#description.buildIds);
      this.#symbolizer.settle(this.#previousRoundEnd);
    }
    this.#previousRoundEnd = this.lastTime;
  }

  finish(): void {
    this.#mappings.applyBuildIds(this.#description.buildIds);
    this.#symbolizer.finish(this.lastTime);
  }
}
