import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { ProcessMemory } from '../linux/process-memory.ts';
import { now, type Time } from '../model/address.ts';
import { blankEvent, blankProfile } from '../model/blank.ts';
import { HotasmError } from '../model/errors.ts';
import type { Window } from '../model/events.ts';
import type { Profile, SamplerKind } from '../model/profile.ts';
import { RUNTIMES } from '../runtimes/index.ts';
import { Symbolizer } from '../symbolize/symbolizer.ts';
import { attachTo } from './attach.ts';
import { type Sampling, startSampling } from './choose-sampler.ts';
import { requireProgram } from './find-program.ts';
import { signalTree } from './process-group.ts';
import type { Sampler } from './sampler.ts';
import type { Exit, ProfileRequest, Recorded, Recording, RecordingOptions, Target } from './types.ts';

const POLL_MILLISECONDS = 20;
const WORK_AHEAD_NANOSECONDS = 10e6;

function makePrivateFolder(): string {
  try {
    return mkdtempSync(join(resolve(tmpdir()), 'hotasm-'));
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code;
    throw new HotasmError('failure', `Cannot make a folder in ${tmpdir()} (${cause}). Set TMPDIR to a writable one.`);
  }
}

function targetStarter(options: RecordingOptions, folder: string): (sampler: Sampler) => Promise<Target> {
  const { target, sampling } = options;
  if (typeof target === 'number') return (sampler) => attachTo(target, sampler, sampling);
  const { cwd, env = process.env, fullStacks = false } = options;
  const context = { folder, cwd, env, fullStacks };
  const variables = Object.assign({}, ...RUNTIMES.map((runtime) => runtime.environment?.(context)));
  const launch = target({ folder, variables });
  requireProgram(launch);
  return (sampler) => sampler.launch(launch, sampling);
}

/** The life of one recording: it moves the sampler's events to the symbolizer as they come. */
export class LiveRecording implements Recording {
  readonly pid: number;
  readonly stdout: Readable | null;
  readonly stderr: Readable | null;
  readonly exited: Promise<Exit>;
  readonly sampler: SamplerKind;
  readonly startedAt: Time;
  readonly #sampler: Sampler;
  readonly #symbolizer: Symbolizer;
  readonly #folder: string;
  #timer: NodeJS.Timeout | undefined;
  /** Not beside a benchmark, whose timing it would disturb, nor beside a process that is not ours to slow. */
  readonly #worksAhead: boolean;
  #running = true;
  #failure: unknown = null;

  static async start(options: RecordingOptions): Promise<LiveRecording> {
    const symbolizer = await Symbolizer.create({
      arch: process.arch,
      live: { openMemory: (pid) => new ProcessMemory(pid), launched: typeof options.target !== 'number' },
      symbols: options.symbols,
      sourceRoots: options.sourceRoots,
    });
    const folder = makePrivateFolder();
    try {
      const sampling = await startSampling(symbolizer, options, targetStarter(options, folder));
      return new LiveRecording(sampling, symbolizer, folder, options);
    } catch (error) {
      rmSync(folder, { recursive: true, force: true });
      throw error;
    }
  }

  private constructor(
    { target, sampler }: Sampling,
    symbolizer: Symbolizer,
    folder: string,
    options: RecordingOptions,
  ) {
    const attached = typeof options.target === 'number';
    const launchedAt = now();
    this.pid = target.pid;
    this.stdout = target.stdout;
    this.stderr = target.stderr;
    this.exited = target.exited.finally(() => {
      this.#running = false;
    });
    this.sampler = sampler.kind;
    this.#sampler = sampler;
    this.#symbolizer = symbolizer;
    this.#folder = folder;
    this.#worksAhead = options.sampling && !attached && availableParallelism() > 1;
    this.#poll();
    // A running JVM's code can be vouched for only from the first look at it.
    this.startedAt = attached ? now() : launchedAt;
  }

  get kernelSampled(): boolean {
    return this.#sampler.kernelSampled;
  }

  get samples(): number {
    return this.#symbolizer.samples;
  }

  setSampling(on: boolean): Time {
    this.#sampler.setSampling(on);
    const time = now();
    // A benchmark waits for this call, so its code is still there, and the work stays out of its next iteration.
    if (!on && this.#timer) this.#poll();
    return time;
  }

  keep(window: Window): void {
    this.#symbolizer.windows.keep(window);
  }

  decide(until: Time): void {
    this.#symbolizer.windows.decide(until);
  }

  kill(signal: NodeJS.Signals): void {
    // What lives only in the program's memory must be read first.
    if (this.#timer) this.#poll();
    const followed = this.#symbolizer.processes.openImages.map((image) => image.pid);
    signalTree(this.#running ? this.pid : null, followed, signal);
  }

  async finish(): Promise<Recorded> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    let endedAt: Time;
    try {
      await this.#sampler.close();
      endedAt = now();
      this.#symbolizer.finish(endedAt);
    } finally {
      rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
    }
    if (this.#failure) throw this.#failure;
    return {
      threads: (label) => this.#symbolizer.threads(label),
      profile: (request) => this.#profile(request, endedAt),
    };
  }

  #poll(): void {
    clearTimeout(this.#timer);
    try {
      const time = this.#sampler.drain();
      this.#symbolizer.settle(time);
      if (this.#worksAhead) this.#symbolizer.workAhead(time + WORK_AHEAD_NANOSECONDS);
    } catch (error) {
      // Thrown from a timer it would end this process, and leave the program and its files behind.
      this.#failure = error;
      this.#sampler.setSampling(false);
      return;
    }
    const sources = this.#symbolizer.processes.openImages.flatMap((image) => image.sources);
    const delay = Math.min(POLL_MILLISECONDS, ...sources.map((source) => source.pollMilliseconds ?? Infinity));
    this.#timer = setTimeout(() => this.#poll(), delay);
  }

  #profile({ name, label, measured }: ProfileRequest, endedAt: Time): Profile {
    const sampler = this.#sampler;
    const base: Profile = {
      ...blankProfile(name, measured ? 'run' : 'record'),
      arch: process.arch,
      cpu: cpuModel(),
      sampler: sampler.kind,
      events: sampler.events.map((event) => ({ ...blankEvent(event.name), ...event })),
      durationNs: this.#symbolizer.windows.durationOf(label, this.startedAt, endedAt),
      kernelSampled: sampler.kernelSampled,
      notes: [...sampler.notes],
    };
    const profile = this.#symbolizer.profile(base, label, measured);
    profile.notes.push(...notesOnLoss(profile));
    return profile;
  }
}

function cpuModel(): string | null {
  const model = cpus()[0]?.model.trim();
  return model && model !== 'unknown' ? model : null;
}

function notesOnLoss({ sampler, events: [event] }: Profile): string[] {
  const percent = (100 * event!.lost!) / (event!.lost! + event!.samples!);
  if (!(percent >= 1)) return [];
  const cause =
    sampler === 'perf'
      ? 'they came faster than hotasm could read them. Lower --frequency, or leave a CPU free.'
      : 'threads ended before ptrace reached them, and their time is shown as unresolved. Perf events miss none.';
  return [`${Math.round(percent)}% of the samples were lost: ${cause}`];
}
