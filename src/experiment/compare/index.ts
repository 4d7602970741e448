import { randomUUID } from 'node:crypto';
import { matchCases } from '../../compare/cases.ts';
import { compareReports } from '../../compare/index.ts';
import { pairName } from '../../compare/names.ts';
import { DEFAULT_BUDGET_SECONDS, type Schedule } from '../../compare/statistics/schedule.ts';
import { DEFAULT_MARGIN_PERCENT } from '../../compare/statistics/verdict.ts';
import { bothSides, type Comparison, type Ratio, SIDES, type SideName, type Sides } from '../../model/comparison.ts';
import { HotasmError } from '../../model/errors.ts';
import type { Report } from '../../model/profile.ts';
import type { RunOptions } from '../run-benchmark.ts';
import { runCase } from '../run-case.ts';
import type { CheckoutOptions } from './at-ref.ts';
import { type RunProcess, runRounds } from './rounds.ts';
import { type Contender, cleanUp, labelOf, prepareSide, type ReadySide } from './sides.ts';
import { parseVariants } from './variants.ts';

export type { Contender };

export interface ExperimentProgress {
  side: SideName;
  /** Null while the side is being built. Rounds count from 1, and `ratio` is of those before. */
  case: { name: string; number: number; of: number; round: number; ratio: Ratio | null } | null;
  stage: string;
}

export interface ExperimentOptions
  extends Omit<RunOptions, 'onProgress'>,
    Pick<CheckoutOptions, 'setup'>,
    Partial<Schedule> {
  onProgress?(progress: ExperimentProgress): void;
}

export interface Experiment {
  comparison: Comparison;
  /** One profile for each process. Comparing these again gives the same verdicts. */
  reports: Sides<Report>;
}

/** Runs two benchmarks, or two variants of one, in turns. After an abort, the result holds what was done. */
export async function compareBenchmarks(
  base: Contender,
  next: Contender,
  options: ExperimentOptions = {},
): Promise<Experiment> {
  const contenders = { base, new: next };
  const variants = bothSides((side) => parseVariants(contenders[side].variants ?? []));
  const cleanups: (() => void)[] = [];
  const prepare = (side: SideName): Promise<ReadySide> => {
    const onStage = (stage: string): void => options.onProgress?.({ side, case: null, stage });
    return prepareSide(side, contenders[side].path, variants[side], { ...options, onStage }, cleanups);
  };
  try {
    const sides = { base: await prepare('base'), new: await prepare('new') };
    const reports = await runCases(sides, options);
    const labels = bothSides((side) => labelOf(contenders[side], contenders));
    const comparison = compareReports(reports.base, reports.new, { labels, marginPercent: options.marginPercent });
    const leftBehind = cleanUp(cleanups);
    for (const { notes } of comparison.pairs) notes.push(...sides.base.notes, ...sides.new.notes, ...leftBehind);
    return { comparison, reports };
  } finally {
    cleanUp(cleanups);
  }
}

async function runCases(sides: Sides<ReadySide>, options: ExperimentOptions): Promise<Sides<Report>> {
  const { signal, onProgress, sampler, frequency, events, symbols, sourceRoots, fullStacks } = options;
  const sampling = { sampler, frequency, events, symbols, sourceRoots, fullStacks };
  const {
    marginPercent = DEFAULT_MARGIN_PERCENT,
    gatePercent = null,
    budgetSeconds = DEFAULT_BUDGET_SECONDS,
  } = options;
  const matched = matchCases(bothSides((side) => sides[side].cases));
  const shared = matched.filter((cases) => cases.base && cases.new).length;
  if (shared === 0) throw noSharedCase(sides);

  const experiment = randomUUID();
  const reports = bothSides((): Report => ({ profiles: [], failures: [] }));
  for (const [done, cases] of matched.entries()) {
    const run: RunProcess = async (side, round, ratio) => {
      if (signal?.aborted) return null;
      const { name } = cases[side]!;
      const current = {
        name: pairName(cases.base?.name, cases.new?.name),
        number: done + 1,
        of: matched.length,
        round: round + 1,
        ratio,
      };
      const { profile, failure } = await runCase(sides[side].benchmark, cases[side]!, {
        sampling,
        signal,
        brief: true,
        onProgress: (stage) => onProgress?.({ side, case: current, stage }),
      });
      if (failure) reports[side].failures.push({ name, message: failure });
      // A process that was cut short is no fair observation.
      if (!profile || failure || signal?.aborted) return null;
      // Code and its source lines are read on first use, and a checkout will be gone by then.
      for (const func of profile.functions) void func.listing?.code;
      reports[side].profiles.push({ ...profile, experiment });
      return reports[side].profiles.at(-1)!;
    };
    if (cases.base && cases.new) await runRounds(run, shared, { marginPercent, gatePercent, budgetSeconds });
    else await run(cases.base ? 'base' : 'new', 0, null);
  }
  return reports;
}

function noSharedCase(sides: Sides<ReadySide>): HotasmError {
  const lists = SIDES.map((side) => `\n  ${side}: ${sides[side].cases.map(({ name }) => name).join(', ')}`);
  const remedy = 'Choose one on each side with --base case:<glob> and --new case:<glob>.';
  return new HotasmError('input', `The sides have no case of the same name. ${remedy}${lists.join('')}`);
}
