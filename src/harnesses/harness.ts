import type { HarnessName } from '../model/benchmark.ts';
import type { Message } from './messages.ts';

export interface PrepareOptions {
  /** The `node`, `java`, `dotnet` or `corerun` to use. */
  runtime?: string;
  /** Flags for that runtime. */
  runtimeFlags?: readonly string[];
  /** Variables for the benchmark's process, on top of this one's. They do not reach the build. */
  env?: Readonly<Record<string, string>>;
  /** Jars to use instead of resolving JMH. */
  classpath?: string;
  /** For the harness's own command line. */
  harnessArguments?: readonly string[];
  /** How long the benchmark may give no sign of progress before it counts as hung. */
  timeoutSeconds?: number;
  signal?: AbortSignal;
  /** Told of each slow step: `building`, `resolving JMH`. */
  onStage?(stage: string): void;
  /** Given each line that the harness and the benchmark print while a case runs. */
  onOutput?(line: string): void;
}

/** One method with one set of parameters. */
export interface BenchmarkCase {
  /** Unique in its benchmark: `Copy.CopyN(n: 200)`. */
  name: string;
  /** `Copy.CopyN` */
  method: string;
  parameters: Record<string, string>;
  /** What the harness knows it by. */
  index: number;
  /** The harness leaves unusually slow iterations out of its figure. */
  dropsOutliers: boolean;
}

export interface CaseLaunch {
  /** Private, and deleted afterwards. It holds the probe's pipes. */
  folder: string;
  /** One of many runs: a single process whatever the user's forks or launches, and shorter default iterations. */
  brief: boolean;
}

export interface Command {
  command: string[];
  /** On top of the environment that the benchmark was prepared with. */
  env?: Record<string, string>;
  cwd?: string;
}

/** A benchmark that is ready to run any number of times. */
export interface Built {
  cases: BenchmarkCase[];
  /** Where its source files are, if its code names them by relative paths. */
  sourceRoots: string[];
  /** Starts a fresh process that runs one case, and whose probe sends messages. Throws if that case cannot run. */
  command(benchmarkCase: BenchmarkCase, launch: CaseLaunch): Command | Promise<Command>;
  /** The message in a line of that process's output, for what the harness prints and the probe cannot see. */
  readLine?(line: string): Message | null;
  /** The lines that the harness prints when all is well. */
  routineOutput?: RegExp;
}

export interface Harness {
  name: HarnessName;
  /** `path` is absolute. `folder` is private, and lasts as long as the result is in use. */
  build(path: string, folder: string, options: PrepareOptions): Promise<Built>;
}
