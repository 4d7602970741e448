import { mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join, resolve } from 'node:path';
import type { BenchmarkCase, Built, Harness, PrepareOptions } from '../harnesses/harness.ts';
import type { HarnessName } from '../model/benchmark.ts';
import { HotasmError } from '../model/errors.ts';
import { caseMatcher } from '../model/glob.ts';
import { requireRecordingPlatform } from '../record/recording.ts';

export type { BenchmarkCase, PrepareOptions };

export interface PreparedBenchmark extends Built {
  harness: HarnessName;
  options: PrepareOptions;
  /** Private, until `close`. */
  folder: string;
  /** Removes its temporary files. */
  close(): void;
}

const HARNESSES: [RegExp, () => Promise<{ harness: Harness }>][] = [
  [/^\.([cm]?[jt]s|[jt]sx)$/, () => import('../harnesses/js/index.ts')],
  [/^\.(cs|csproj)$/, () => import('../harnesses/benchmarkdotnet/index.ts')],
  [/^\.(java|jar)$/, () => import('../harnesses/jmh/index.ts')],
];

/** Builds a benchmark, or finds its build in the cache, and lists its cases. */
export async function prepareBenchmark(path: string, options: PrepareOptions = {}): Promise<PreparedBenchmark> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new HotasmError('input', `${path} does not exist.`);
  const load = HARNESSES.find(([extensions]) => extensions.test(extname(path).toLowerCase()))?.[1];
  if (!load || !stats.isFile()) {
    throw new HotasmError(
      'input',
      `${path} is not a benchmark. Give a .cs or .csproj file (BenchmarkDotNet), a .java or .jar file (JMH), or a ` +
        'JavaScript or TypeScript module. For any other program, use hotasm record.',
    );
  }
  requireRecordingPlatform();
  const { harness } = await load();
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'hotasm-')));
  const close = (): void => rmSync(folder, { recursive: true, force: true });
  try {
    return { ...(await harness.build(resolve(path), folder, options)), harness: harness.name, options, folder, close };
  } catch (error) {
    close();
    throw error;
  }
}

/** The cases that a glob matches by name, by method, or by method without its class. Refuses a glob that matches none. */
export function selectCases(
  cases: readonly BenchmarkCase[],
  glob: string | undefined,
  asGiven = `--filter ${glob}`,
): BenchmarkCase[] {
  const matches = caseMatcher(glob ?? '*');
  const selected = cases.filter(({ name, method }) => matches(name, method));
  if (selected.length > 0) return selected;
  const names = cases.map(({ name }) => `\n  ${name}`).join('');
  throw new HotasmError('input', `No benchmark matches ${asGiven}. The cases are:${names}`);
}
