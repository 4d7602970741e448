import type { Address } from './address.ts';
import type { Benchmark, FailedCase } from './benchmark.ts';
import type { Listing } from './instruction.ts';

/** What one command produced or one file holds. */
export interface Report {
  /** One for each benchmark case; a plain recording has one. */
  profiles: Profile[];
  failures: FailedCase[];
}

export type Origin = 'record' | 'run' | 'perf.data' | 'perf annotate' | 'perfasm';
export type SamplerKind = 'perf' | 'ptrace';

/** Percentages run from 0 to 100 and belong to the first event. Null means that the source does not say. */
export interface Profile {
  name: string;
  origin: Origin;
  /** `x64` and `arm64` can have listings; other architectures have only shares. */
  arch: string | null;
  /** With its version where known: `.NET 10.0.12`, `Node 20.20.2`, `HotSpot 21.0.4`. */
  runtime: string | null;
  cpu: string | null;
  sampler: SamplerKind | null;
  events: EventAccount[];
  /** How long samples were kept for. */
  durationNs: number | null;
  /** False when time in the kernel was not seen. */
  kernelSampled: boolean | null;
  /** Unnamed samples in JIT, anonymous, memfd or ReadyToRun code. */
  unresolvedPercent: number | null;
  /** Samples in a known native library that has no symbol there. */
  unnamedPercent: number | null;
  /** False for a JVM started without DebugNonSafepoints. */
  scopesExact: boolean | null;
  benchmark: Benchmark | null;
  /** The id of the `compare` run of which this is one process. Only processes of one run were alternated. */
  experiment?: string;
  /** Largest first. */
  sources: SourceShare[];
  /** Largest first. */
  threads: ThreadShare[];
  /** Hottest first; in file order where shares are unknown. */
  functions: Func[];
  /** The table of regions that an imported file printed. Other profiles get their regions from analysis. */
  printedRegions: PrintedRegion[];
  stacks: StackTable | null;
  /** What limits this profile, each a sentence or two with the remedy. */
  notes: string[];
}

export interface EventAccount {
  name: string;
  samples: number | null;
  lost: number | null;
  /** How often the kernel paused the event for firing too fast. */
  throttled: number | null;
  frequency: number | null;
  /** The sum of the samples' periods: nanoseconds for a clock, occurrences for a counter. */
  total: number | null;
}

export type ThreadRole = 'application' | 'gc' | 'compiler' | 'runtime';

/** Whose code it is. `runtime` is the VM's own native code, stubs and builtins, but not its interpreter. */
export type CodeRole = 'user' | 'harness' | 'runtime' | 'library' | 'kernel' | 'unknown';

export interface SourceShare {
  name: string;
  role: CodeRole;
  percent: number;
}

/** The threads of one name and role. */
export interface ThreadShare {
  name: string;
  role: ThreadRole;
  count: number;
  percent: number;
  /** Whether they ran the benchmark; null outside a benchmark. */
  measured: boolean | null;
}

/** Which compilation a piece of code is. */
export interface Identity {
  /** Readable, and the same for each tier of one method: `Copy.CopyN(int)`. */
  name: string;
  /** As the runtime or the file spelled it. */
  symbol: string;
  /** The row of "time by source" that it counts toward: a tier, `stubs`, a library's file name, `kernel`. */
  source: string | null;
  tier: string | null;
  /** False for interpreter, baseline and profiling tiers; null where that has no meaning or is unknown. */
  optimized: boolean | null;
  role: CodeRole;
  /** The library, assembly or script that it came from. */
  module: string | null;
  compileId: number | null;
  /** Compiled to be entered in the middle of a running loop. */
  osr: boolean;
  /** The bytecode index of that entry. */
  osrBci: number | null;
}

/** One compilation: a method's baseline, OSR and final code are three functions. */
export interface Func extends Identity {
  /** Of offset 0. For a native library this is the address in its file. */
  address: Address | null;
  size: number | null;
  /** The process that compiled it; null for code in a file, which processes share. */
  pid: number | null;
  /** For each event, the share of the whole profile, without callees. It is 0 for one that was only a caller. */
  percents: (number | null)[];
  /** Samples of the first event. */
  samples: number | null;
  /** Its part of the benchmark's raw time, from the measured threads only. */
  nsPerOp: number | null;
  /** The source printed only fragments, as perfasm does. */
  partial: boolean;
  listing: Listing | null;
}

export interface PrintedRegion {
  /** Null for a row that sums up the rest. */
  function: number | null;
  label: string;
  percent: number;
  bytes: number | null;
  /** The instructions that were printed for it, as indices. */
  rows: { first: number; last: number } | null;
}

/** A call tree in columns. Parents come before their children. */
export interface StackTable {
  /** -1 for a root. */
  parents: Int32Array;
  /** Indices into the profile's functions. */
  functions: Int32Array;
  /** Samples of the first event that ended at each node. */
  samples: Float64Array;
  /** For each event, the summed periods of the samples that ended at each node. */
  weights: Float64Array[];
}
