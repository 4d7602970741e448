import type { Time } from '../model/address.ts';

/**
 * What the probe inside a benchmark's process tells hotasm, as one line of JSON each, through the pipe `messages` in
 * the folder that HOTASM_PROBE names. After `begin` and `end` it waits for a byte from the pipe `replies`, so sampling
 * is switched and counters are read between iterations and never during one.
 */
export type Message =
  | { type: 'stage'; stage: string; secondsLeft?: number }
  | Begin
  | { type: 'end'; start: Time; end: Time }
  | IterationResult
  /** One iteration of the harness's loop around an empty method. */
  | { type: 'overhead'; nsPerOp: number }
  | { type: 'allocated'; bytesPerOp: number }
  | { type: 'note'; text: string }
  | { type: 'failure'; text: string };

/** A measured iteration is about to start. */
export interface Begin {
  type: 'begin';
  pid: number;
  /** The threads that run the benchmark; none where the probe cannot tell. */
  threads: number[];
  /** It is this process's only measured iteration, or unlike the others, so none can be spared for sampling. */
  single: boolean;
  secondsLeft?: number;
}

/** The harness's own figures for an iteration. Results come in the order of the iterations, at any time after each. */
export interface IterationResult {
  type: 'result';
  /** Of all threads. */
  operations: number;
  /** On one thread, with the harness's overhead. */
  nsPerOp: number;
  /** Where `begin` had to come before the iteration's set-up: when the measurement itself started. */
  start?: Time;
  /** In the harness's own mode and unit, where that is not a time per operation. */
  score?: { value: number; unit: string; mode: string };
}

export const PROBE_VARIABLE = 'HOTASM_PROBE';
