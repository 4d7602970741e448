import { type Decoder, loadDecoder } from '../isa/index.ts';
import { now, type Time } from '../model/address.ts';
import type { Runtime } from '../model/code.ts';
import type { EventSink, Mapping } from '../model/events.ts';
import type { Profile } from '../model/profile.ts';
import { RUNTIMES } from '../runtimes/index.ts';
import { NativeCode } from '../runtimes/native/index.ts';
import { buildProfile, type Counted, type Measured, type ThreadSamples, threadSamples } from './build-profile.ts';
import { PairTable } from './pair-table.ts';
import { PendingSamples, UNNAMED } from './pending-samples.ts';
import type { ClosableMemory, ProcessImage } from './process-image.ts';
import { ProcessTable } from './process-table.ts';
import { NO_PARENT } from './raw-stacks.ts';
import type { SampledUnit } from './sampled-unit.ts';
import { SourceFiles } from './source-files.ts';
import { StackNamer } from './stack-namer.ts';
import { Tally } from './tally.ts';
import { DROPPED, UNDECIDED, Windows } from './windows.ts';

const EARLY_PASSES = 8;
/** A slice of slow work lasts for two of a runtime's poll intervals. */
const SLICE_NS_PER_POLL_MILLISECOND = 2e6;

export interface SymbolizerOptions {
  arch: string | null;
  /** Null for an imported recording. */
  live: { openMemory(pid: number): ClosableMemory; launched: boolean } | null;
  /** False where the samples are not timed by CLOCK_MONOTONIC. */
  monotonic?: boolean;
  symbols?: readonly string[];
  sourceRoots?: readonly string[];
  /** Where else to look for jitdumps, perf maps and binaries. */
  searchFolders?: readonly string[];
  runtimes?: readonly Runtime[];
}

/**
 * Counts samples by the code that they fell in. Feed it events in any order, say which `windows` to keep, and call
 * `settle` as often as there is a time up to which all events are in.
 */
export class Symbolizer implements EventSink {
  readonly windows = new Windows();
  readonly processes: ProcessTable;
  /** Samples received, kept or not. */
  samples = 0;
  readonly #counted: Counted;
  readonly #pending = new PendingSamples();
  readonly #unprepared: SampledUnit[] = [];
  readonly #tallies = new Map<number, Tally>();
  /** A runtime's code must be read before it vanishes, so samples with native frames wait. */
  #urgent = false;
  /** What has waited is done a slice at a time, so that such a runtime is never left unread for long. */
  #urgentFrom: Time = Number.POSITIVE_INFINITY;
  /** The kernel's symbols are slow to read, and wait until it shows whether the program is such a runtime. */
  #earlyPasses: number;
  #sweptUntil: Time = Number.NEGATIVE_INFINITY;
  #changes: { time: Time; apply(): void }[] = [];

  static async create(options: SymbolizerOptions): Promise<Symbolizer> {
    return new Symbolizer(options, await loadDecoder(options.arch));
  }

  private constructor(options: SymbolizerOptions, decoder: Decoder | null) {
    const { live, searchFolders = [] } = options;
    this.#earlyPasses = live ? EARLY_PASSES : 0;
    const native = new NativeCode({ symbolFolders: options.symbols ?? [], live: live !== null, searchFolders });
    const sourceFiles = new SourceFiles(options.sourceRoots ?? [], live !== null);
    this.processes = new ProcessTable({
      runtimes: options.runtimes ?? RUNTIMES,
      native,
      openMemory: live?.openMemory ?? null,
      launched: live?.launched ?? false,
      monotonic: options.monotonic ?? true,
      searchFolders,
      readSource: (path) => sourceFiles.read(path),
    });
    this.#counted = {
      decoder,
      native,
      sourceFiles,
      processes: this.processes,
      namer: new StackNamer(this.processes),
      threads: new PairTable(),
      lost: [],
      throttled: [],
    };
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
    this.samples++;
    const callers = this.#pending.rawStacks.intern(pid, frames, depth);
    this.#pending.add(this.#counted.threads.intern(pid, tid), event, time, period, frames[0]!, callers);
  }

  mapping(pid: number, time: Time, mapping: Mapping): void {
    this.#changes.push({ time, apply: () => this.processes.map(pid, time, mapping) });
  }

  fork(pid: number, tid: number, parentPid: number, parentTid: number, time: Time): void {
    this.#changes.push({ time, apply: () => this.processes.fork(pid, tid, parentPid, parentTid, time) });
  }

  name(pid: number, tid: number, time: Time, name: string, exec: boolean): void {
    this.#changes.push({ time, apply: () => this.processes.name(pid, tid, time, name, exec) });
  }

  exit(pid: number, tid: number, time: Time): void {
    this.#changes.push({ time, apply: () => this.processes.exit(pid, tid, time) });
  }

  lost(event: number | null, count: number): void {
    // Nearly all records are samples of the first event.
    const index = event ?? 0;
    this.#counted.lost[index] = (this.#counted.lost[index] ?? 0) + count;
  }

  throttled(event: number): void {
    this.#counted.throttled[event] = (this.#counted.throttled[event] ?? 0) + 1;
  }

  /** Names and counts what it can of the samples up to `time`, before which no event is still to come. */
  settle(time: Time): void {
    this.#applyChanges(time);
    this.#countSamples(time, time);
  }

  /** Does, until `deadline`, work that the report and the saved profile would otherwise wait for after the run. */
  workAhead(deadline: Time): void {
    const { decoder } = this.#counted;
    const until = Math.min(deadline, this.#urgentFrom);
    while (decoder && !this.#urgent && this.#unprepared.length > 0 && now() < until) {
      this.#unprepared.pop()!.prepare(decoder);
    }
  }

  /** Counts all that still waits, and lets go of the processes' files. `time` is when the recording ended. */
  finish(time: Time): void {
    this.#applyChanges(Number.POSITIVE_INFINITY);
    for (const image of this.processes.openImages) image.ended = true;
    this.#earlyPasses = 0;
    this.windows.decide(Number.POSITIVE_INFINITY);
    this.#countSamples(Number.POSITIVE_INFINITY, time);
  }

  /** For a file, which shows only at its end which events have samples: the profile's column for each event. */
  arrangeEvents(columns: readonly number[]): void {
    for (const tally of this.#tallies.values()) tally.columns = columns;
  }

  threads(label: number): ThreadSamples[] {
    return threadSamples(this.#counted, this.#tallyOf(label));
  }

  /** Fills in `base`, whose events give the names of the columns, from the windows of one label. */
  profile(base: Profile, label: number, measured?: Measured): Profile {
    return buildProfile(base, this.#counted, this.#tallyOf(label), measured ?? null);
  }

  #applyChanges(until: Time): void {
    const due = this.#changes.filter((change) => change.time <= until).sort((a, b) => a.time - b.time);
    this.#changes = this.#changes.filter((change) => change.time > until);
    for (const change of due) change.apply();
  }

  #countSamples(until: Time, time: Time): void {
    const images = this.processes.openImages;
    for (const image of images) image.refresh(time);
    const sources = images.flatMap((image) => (image.ended ? [] : image.sources));
    const intervals = sources.map((source) => (source.urgent === undefined ? Infinity : source.pollMilliseconds!));
    this.#urgent = sources.some(({ urgent }) => urgent);
    this.#urgentFrom = now() + SLICE_NS_PER_POLL_MILLISECOND * Math.min(...intervals);
    this.#counted.namer.beginPass(this.#pending.rawStacks);
    // The samples of a process that has ended are named before its sources close.
    const onlyNew = this.#urgent && !images.some((image) => image.ended && image.sources.length > 0);
    this.#pending.sweep(until, onlyNew, (row) => this.#count(row));
    this.#sweptUntil = until;
    this.#earlyPasses--;
    this.processes.releaseEnded();
  }

  /** A row is named as soon as it can be, since code may vanish before its window is known. */
  #count(row: number): boolean {
    const pending = this.#pending;
    const thread = pending.threads[row]!;
    const pid = this.#counted.threads.firsts[thread]!;
    if (pending.labels[row] === UNDECIDED) pending.labels[row] = this.windows.labelAt(pid, pending.firstTimes[row]!);
    const label = pending.labels[row]!;
    if (label === DROPPED) return true;
    if ((pending.locations[row] === UNNAMED && !this.#name(row, pid)) || label === UNDECIDED) return false;
    const { locations, stacks, events, counts, weights } = pending;
    this.#tallyOf(label).add(locations[row]!, stacks[row]!, thread, events[row]!, counts[row]!, weights[row]!);
    return true;
  }

  #name(row: number, pid: number): boolean {
    const pending = this.#pending;
    const { namer, decoder } = this.#counted;
    const first = pending.firstTimes[row]!;
    const last = pending.lastTimes[row]!;
    const image = this.processes.imageAt(pid, first);
    if (last > image.namedUntil) return false;
    this.#urgent ||= this.#urgentFrom < Number.POSITIVE_INFINITY && now() > this.#urgentFrom;
    if ((this.#urgent || this.#earlyPasses > 0) && this.#canWait(row, image)) return false;
    namer.name(pending.rawStacks, pending.stacks[row]!, pending.addresses[row]!, image, first, last);
    if (namer.leaf.samples === 0) this.#unprepared.push(namer.leaf);
    namer.leaf.sampled(pending.counts[row]!, last, this.#urgent ? null : decoder);
    pending.stacks[row] = namer.stack;
    pending.locations[row] = namer.location;
    return true;
  }

  #canWait(row: number, image: ProcessImage): boolean {
    if (image.ended && image.sources.length > 0) return false;
    const { rawStacks, stacks, lastTimes, addresses: sampled } = this.#pending;
    const { firsts: callers, seconds: addresses } = rawStacks.nodes;
    const [leaf, time] = [sampled[row]!, lastTimes[row]!];
    if (!this.#urgent) return leaf < 0;
    if (time < this.#sweptUntil) return true;
    // Generated code is read now, since it may be gone by the time the row is named.
    let needsSymbols = image.needsSymbols(leaf, time);
    if (!needsSymbols) {
      const unit = image.locate(leaf, time)?.unit;
      if (!unit?.keepsFramePointer) return false;
      unit.retain?.();
    }
    for (let node = stacks[row]!; callers[node] !== NO_PARENT; node = callers[node]!) {
      if (image.needsSymbols(addresses[node]!, time)) needsSymbols = true;
      else image.locate(addresses[node]!, time);
    }
    return needsSymbols;
  }

  #tallyOf(label: number): Tally {
    let tally = this.#tallies.get(label);
    if (!tally) {
      tally = new Tally();
      this.#tallies.set(label, tally);
    }
    return tally;
  }
}
