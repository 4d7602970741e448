export type HarnessName = 'BenchmarkDotNet' | 'JMH' | 'hotasm';

export interface Timing {
  /** The harness's own figure. */
  nsPerOp: number;
  /** The 95% interval. */
  low: number | null;
  high: number | null;
  /** Before the harness subtracts its overhead. Functions and instructions share this out. */
  rawNsPerOp: number | null;
  /** There were too few iterations to time some and sample others. */
  includesSampling: boolean;
}

export interface Benchmark {
  harness: HarnessName;
  /** Without parameters: `Copy.CopyN`. */
  method: string;
  parameters: Record<string, string>;
  timing: Timing | null;
  /** The score in the harness's own mode and unit, where that is not a time per operation or was imported. */
  score: { value: number; error: number | null; unit: string; mode: string | null } | null;
  /** The part of `rawNsPerOp` that the measured threads spent asleep, blocked or waiting for a CPU. */
  offCpuNsPerOp: number | null;
  /** The part of `rawNsPerOp` that they spent in the kernel, where the kernel could not be sampled. */
  unsampledKernelNsPerOp: number | null;
  /** CPU time of all other threads. It is no part of `rawNsPerOp`. */
  otherThreadsNsPerOp: number | null;
  allocatedBytesPerOp: number | null;
  /** Per operation, by event name: `cycles`, `instructions`, `context-switches`, … */
  counters: Record<string, number>;
}

export interface FailedCase {
  name: string;
  message: string;
}
