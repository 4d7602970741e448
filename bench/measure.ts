import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

export const repository = resolve(import.meta.dirname, '..');
/** Inputs that are slow to make stay here between runs. */
export const inputs = join(repository, '.build/bench');
const scratch = join(inputs, 'scratch');
export const toolchains = process.env.HOTASM_TOOLCHAINS ?? '/opt/hotasm-toolchains';
process.env.PATH += delimiter + join(toolchains, 'tools/bin');
process.env.DEBUGINFOD_URLS = '';

export type Command = readonly string[];

export interface Outcome {
  seconds: number;
  stdout: string;
  stderr: string;
}

/** One line of the result. */
export interface Figure {
  work: string;
  ours: string;
  peer: string;
  result: string;
  target: string;
  /** Null where there is no target. */
  met: boolean | null;
}

export interface Row {
  /** Programs, or variables in capitals, without which it is skipped. */
  needs: readonly string[];
  measure(rounds: number): Iterable<Figure>;
}

export function run([program, ...words]: Command, options: SpawnSyncOptions = {}): Outcome {
  const env = { ...process.env, ...options.env };
  const start = performance.now();
  const result = spawnSync(program!, words, { cwd: scratch, maxBuffer: 2 ** 30, ...options, env });
  const seconds = (performance.now() - start) / 1000;
  if (result.status !== 0) throw new Error(`${program} ${words.join(' ')} failed: ${result.error ?? result.stderr}`);
  return { seconds, stdout: String(result.stdout), stderr: String(result.stderr) };
}

export function hotasm(...words: string[]): Command {
  return [process.execPath, join(repository, 'dist/cli.js'), ...words];
}

/** Runs hotasm, and also gives the most memory that its own process held. */
export function withMemory([node, ...words]: Command): Outcome & { megabytes: number } {
  // getrusage would count what this process held when it forked.
  const probe = `import { readFileSync } from "node:fs";
    process.on("exit", () => console.error(readFileSync("/proc/self/status", "utf8")))`;
  const outcome = run([node!, '--import', `data:text/javascript,${probe}`, ...words]);
  return { ...outcome, megabytes: (1024 * Number([...outcome.stderr.matchAll(/VmHWM:\s*(\d+)/g)].at(-1)![1])) / 1e6 };
}

/** Empties the folder in which commands run, and returns it. */
export function freshScratch(): string {
  rmSync(scratch, { recursive: true, force: true });
  mkdirSync(scratch, { recursive: true });
  return scratch;
}

/** The folder of an input, which `make` fills the first time. */
export function input(name: string, make: (folder: string) => void): string {
  const [folder, unfinished] = [join(inputs, name), join(inputs, `${name}.part`)];
  if (existsSync(folder)) return folder;
  console.error(`Making ${name}`);
  rmSync(unfinished, { recursive: true, force: true });
  mkdirSync(unfinished, { recursive: true });
  make(unfinished);
  renameSync(unfinished, folder);
  return folder;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** Runs the contenders in turns, each round starting with another, and gives each one's results. */
export function inTurns<Name extends string, Result>(
  rounds: number,
  contenders: Record<Name, () => Result>,
): Record<Name, Result[]> {
  const names = Object.keys(contenders) as Name[];
  const results = Object.fromEntries(names.map((name) => [name, [] as Result[]])) as Record<Name, Result[]>;
  for (let turn = 0; turn < rounds * names.length; turn++) {
    const name = names[(turn + Math.floor(turn / names.length)) % names.length]!;
    freshScratch();
    results[name].push(contenders[name]());
  }
  return results;
}

export function medians<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => number>,
): Record<Name, number> {
  const results = Object.entries<number[]>(inTurns(rounds, contenders));
  return Object.fromEntries(results.map(([name, values]) => [name, median(values)])) as Record<Name, number>;
}

export function duration(seconds: number): string {
  return Math.abs(seconds) < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toPrecision(3)} s`;
}

/** Our seconds against a peer's, which should be `factor` times as many. */
export function faster(work: string, ours: number, peerName: string, peer: number, factor: number): Figure {
  const result = ours > 0 ? `${(peer / ours).toFixed(1)}x less` : 'none added';
  const met = ours * factor <= peer;
  return { work, ours: duration(ours), peer: `${peerName}: ${duration(peer)}`, result, target: `${factor}x`, met };
}

/** Our seconds on a large input against ours on a tenth of it. */
export function scaling(work: string, large: number, small: number, factor: number): Figure {
  const [ours, peer] = [duration(large), `a tenth: ${duration(small)}`];
  return {
    work,
    ours,
    peer,
    result: `${(large / small).toFixed(1)}x`,
    target: `${factor}x`,
    met: large <= factor * small,
  };
}

export function memory(work: string, megabytes: number, limit: number, peer = ''): Figure {
  const ours = `${Math.round(megabytes)} MB`;
  return { work, ours, peer, result: ours, target: `${Math.round(limit)} MB`, met: megabytes <= limit };
}
