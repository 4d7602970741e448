import { bothSides, type Comparison, SIDES, type Sides } from '../model/comparison.ts';
import type { Profile, Report } from '../model/profile.ts';
import { matchCases, type NamedCase } from './cases.ts';
import { pairOf } from './pair.ts';
import { groupBy } from './stages.ts';
import { DEFAULT_MARGIN_PERCENT } from './statistics/verdict.ts';

export interface CompareOptions {
  labels?: Sides<string>;
  /** A change of less than this counts as `same`. */
  marginPercent?: number;
}

interface Case extends NamedCase {
  processes: Profile[];
}

/** Compares the cases of two reports: their times, their functions and their instructions. */
export function compareReports(base: Report, next: Report, options: CompareOptions = {}): Comparison {
  const { labels = { base: 'base', new: 'new' }, marginPercent = DEFAULT_MARGIN_PERCENT } = options;
  const reports = { base, new: next };
  const matched = matchCases(bothSides((side) => casesOf(reports[side])))
    .map((cases) => bothSides((side) => cases[side]?.processes ?? []))
    .filter((processes) => processes.base.length + processes.new.length > 0);
  const shared = matched.filter((processes) => processes.base.length > 0 && processes.new.length > 0).length;
  return {
    labels,
    marginPercent,
    pairs: matched.map((processes) => pairOf(processes, shared, marginPercent)),
    failures: SIDES.flatMap((side) => reports[side].failures.map((failure) => ({ ...failure, side }))),
  };
}

/** An experiment saves one profile for each process. A failed case counts, so that no other takes its place. */
function casesOf({ profiles, failures }: Report): Case[] {
  const groups = groupBy(profiles, (profile) => (profile.experiment ? profile.experiment + profile.name : profile));
  const ran = new Set(profiles.map(({ name }) => name));
  return [
    ...groups.map((processes) => {
      const { name, benchmark } = processes[0]!;
      return { name, method: benchmark?.method ?? name, processes };
    }),
    ...failures.filter(({ name }) => !ran.has(name)).map(({ name }) => ({ name, method: name, processes: [] })),
  ];
}
