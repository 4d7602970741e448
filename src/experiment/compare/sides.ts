import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { SideName, Sides } from '../../model/comparison.ts';
import { withoutHome } from '../../model/home.ts';
import { type BenchmarkCase, type PreparedBenchmark, prepareBenchmark, selectCases } from '../prepare.ts';
import { type CheckoutOptions, type Source, sourceAtRef } from './at-ref.ts';
import type { Variant } from './variants.ts';

/** One side of an experiment. */
export interface Contender {
  /** The benchmark's file. */
  path: string;
  /** `git:<ref>`, `env:<NAME>=<value>`, `runtime:<path>`, `arg:<runtime flag>` or `case:<glob>`. */
  variants?: readonly string[];
}

export interface ReadySide {
  benchmark: PreparedBenchmark;
  cases: BenchmarkCase[];
  notes: string[];
}

/** Builds one side. What must be removed afterwards is added to `cleanups` as soon as it exists. */
export async function prepareSide(
  side: SideName,
  path: string,
  variant: Variant,
  options: CheckoutOptions & { filter?: string },
  cleanups: (() => void)[],
): Promise<ReadySide> {
  let source: Source = { path, classpath: options.classpath, notes: [] };
  if (variant.git) {
    const checkout = realpathSync(mkdtempSync(join(tmpdir(), 'hotasm-checkout-')));
    cleanups.push(() => rmSync(checkout, { recursive: true, force: true, maxRetries: 3 }));
    source = await sourceAtRef(path, variant.git, checkout, options);
  }
  const benchmark = await prepareBenchmark(source.path, {
    ...options,
    classpath: source.classpath,
    runtime: variant.runtime ?? options.runtime,
    runtimeFlags: [...(options.runtimeFlags ?? []), ...variant.runtimeFlags],
    env: { ...options.env, ...variant.env },
  });
  cleanups.push(benchmark.close);
  const filtered = selectCases(benchmark.cases, options.filter, `--filter ${options.filter} on the ${side} side`);
  return { benchmark, cases: selectCases(filtered, variant.case, `case:${variant.case}`), notes: source.notes };
}

/** Runs each cleanup once. A folder that cannot be removed gives a note, so that it does not cost the result. */
export function cleanUp(cleanups: (() => void)[]): string[] {
  return cleanups.splice(0).flatMap((cleanup) => {
    try {
      cleanup();
      return [];
    } catch (error) {
      const { path, code } = error as NodeJS.ErrnoException;
      return `Could not remove ${withoutHome(String(path))} (${code}). Delete its temporary folder yourself.`;
    }
  });
}

/** What tells this side from the other. */
export function labelOf(own: Contender, { base, new: next }: Sides<Contender>): string {
  const words = [...(base.path === next.path ? [] : [own.path]), ...(own.variants ?? [])];
  const usesGit = [base, next].some(({ variants }) => variants?.some((text) => text.startsWith('git:')));
  return withoutHome(words.join(' ') || (usesGit ? 'working tree' : own.path));
}
