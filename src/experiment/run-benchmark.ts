import type { Report } from '../model/profile.ts';
import type { SamplingOptions } from '../record/types.ts';
import { type PrepareOptions, prepareBenchmark, selectCases } from './prepare.ts';
import { runCase } from './run-case.ts';

export interface RunProgress {
  /** Null while the benchmark is being built. */
  case: { name: string; number: number; of: number } | null;
  stage: string;
  /** Of all cases, as far as it can be told. */
  secondsLeft: number | null;
}

export interface RunOptions extends SamplingOptions, Omit<PrepareOptions, 'onStage'> {
  /** A glob that chooses the cases. */
  filter?: string;
  onProgress?(progress: RunProgress): void;
}

/** Times and profiles each case of a benchmark. After an abort, the report holds what was done. */
export async function runBenchmark(path: string, options: RunOptions = {}): Promise<Report> {
  const { filter, signal, onProgress } = options;
  const onStage = (stage: string): void => onProgress?.({ case: null, stage, secondsLeft: null });
  const benchmark = await prepareBenchmark(path, { ...options, onStage });
  const report: Report = { profiles: [], failures: [] };
  try {
    const cases = selectCases(benchmark.cases, filter);
    const startedAt = performance.now();
    for (const [done, benchmarkCase] of cases.entries()) {
      if (signal?.aborted) break;
      const { name } = benchmarkCase;
      const caseStartedAt = performance.now();
      const { profile, failure } = await runCase(benchmark, benchmarkCase, {
        sampling: options,
        signal,
        onProgress(stage, left) {
          // Later cases are taken to last as long as those before them, or else as this one.
          const elapsed = (performance.now() - caseStartedAt) / 1000;
          const each = done > 0 ? (caseStartedAt - startedAt) / 1000 / done : left === null ? null : elapsed + left;
          const secondsLeft =
            each === null ? null : (left ?? Math.max(0, each - elapsed)) + each * (cases.length - done - 1);
          onProgress?.({ case: { name, number: done + 1, of: cases.length }, stage, secondsLeft });
        },
      });
      if (profile) report.profiles.push(profile);
      if (failure) report.failures.push({ name, message: failure });
    }
  } finally {
    benchmark.close();
  }
  return report;
}
