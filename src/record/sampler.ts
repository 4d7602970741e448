import type { Time } from '../model/address.ts';
import type { SamplerKind } from '../model/profile.ts';
import type { Launch, Target } from './types.ts';

export interface SampledEvent {
  name: string;
  frequency: number;
}

/** Watches one process tree, and reports its samples, mappings and threads to the sink that it was made with. */
export interface Sampler {
  readonly kind: SamplerKind;
  readonly events: readonly SampledEvent[];
  readonly kernelSampled: boolean;
  /** What the user should know of how this sampler works here. */
  readonly notes: readonly string[];
  /** Starts the program, and follows it from its first instruction. */
  launch(launch: Launch, sampling: boolean): Promise<Target>;
  /** Follows a running process, after reporting the mappings and threads that it already has. */
  attach(pid: number, sampling: boolean): Promise<void>;
  setSampling(on: boolean): void;
  /** Passes on what has been seen, and returns the time up to which nothing is still to come. */
  drain(): Time;
  /** Stops, passes on the rest, and leaves every process running and untraced. */
  close(): Promise<void>;
}
