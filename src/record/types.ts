import type { Readable } from 'node:stream';
import type { Time } from '../model/address.ts';
import type { SampledThread, Window } from '../model/events.ts';
import type { Profile, SamplerKind } from '../model/profile.ts';

export interface SamplingOptions {
  /** Default: `auto`. */
  sampler?: SamplerKind | 'auto';
  /** Samples a second. */
  frequency?: number;
  /** Default: precise `cycles` where the CPU has them, or else `cpu-clock`. */
  events?: readonly string[];
  /** Folders with separate debug files. */
  symbols?: readonly string[];
  /** Folders in which to find source files that are named by a relative path, as Java's are. */
  sourceRoots?: readonly string[];
  /** Keep frame pointers in JVM code. This changes the code that is measured. */
  fullStacks?: boolean;
}

export interface Launch {
  command: readonly string[];
  env: NodeJS.ProcessEnv;
  cwd?: string;
  /** `stderr` sends the program's stdout there too. `pipe` hands both streams to the caller, and gives it no input. */
  output: 'inherit' | 'stderr' | 'pipe';
}

export interface LaunchSetup {
  /** Private, and deleted after the recording. */
  folder: string;
  /** What the runtimes need in their environment. The values extend the ones in `RecordingOptions.env`. */
  variables: Record<string, string>;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

/** The process at the root of a recording. */
export interface Target {
  readonly pid: number;
  readonly stdout: Readable | null;
  readonly stderr: Readable | null;
  readonly exited: Promise<Exit>;
}

export interface RecordingOptions extends SamplingOptions {
  /** Default: this process's. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  /** How to start the program, or the id of a running process. */
  target: ((setup: LaunchSetup) => Launch) | number;
  /** Whether sampling is on from the start. Mappings and threads are always followed. */
  sampling: boolean;
}

export interface ProfileRequest {
  name: string;
  /** Which windows to take. */
  label: number;
  /** Shares `nsPerOp` out over the samples of the threads that ran the benchmark. */
  measured?: { isMeasured(thread: SampledThread): boolean; nsPerOp: number | null };
}

/** A recording that has ended. */
export interface Recorded {
  /** The threads sampled in these windows, each with its samples of the first event and their summed periods. */
  threads(label: number): (SampledThread & { samples: number; weight: number })[];
  profile(request: ProfileRequest): Profile;
}

/** A running recording. Samples wait until `decide` has passed them, and only those inside a window are kept. */
export interface Recording extends Target {
  readonly sampler: SamplerKind;
  readonly kernelSampled: boolean;
  /** When the program was let go, or attached to. */
  readonly startedAt: Time;
  /** Samples taken so far, kept or not. */
  readonly samples: number;
  /** Returns the time from which it holds. */
  setSampling(on: boolean): Time;
  keep(window: Window): void;
  /** Promises that no window that starts before this time is still to come. */
  decide(until: Time): void;
  /** Signals the launched program and all of its descendants. */
  kill(signal: NodeJS.Signals): void;
  /** Stops sampling and removes every temporary file. Call it exactly once, also after a failure. */
  finish(): Promise<Recorded>;
}
