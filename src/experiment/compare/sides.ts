import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Sides } from '../../model/comparison.ts';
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
  return {
    benchmark,
    cases: selectCases(selectCases(benchmark.cases, options.filter), variant.case, `case:${variant.case}`),
    notes: source.notes,
  };
}

/** What tells this side from the other. */
export function labelOf(own: Contender, { base, new: next }: Sides<Contender>): string {
  const words = [...(base.path === next.path ? [] : [own.path]), ...(own.variants ?? [])];
  const usesGit = [base, next].some(({ variants }) => variants?.some((text) => text.startsWith('git:')));
  return withoutHome(words.join(' ') || (usesGit ? 'working tree' : own.path));
}
