import { bothSides, type Pair, SIDES, type Sides } from '../model/comparison.ts';
import type { Profile } from '../model/profile.ts';
import { functionChanges } from './changes.ts';
import { sharesOutScore, unitOf } from './costs.ts';
import { findingsOfPair } from './findings/index.ts';
import { pairName, runtimeFamilyOf } from './names.ts';
import { sideOf } from './side.ts';
import { verdictOf } from './statistics/verdict.ts';
import { ratioOf, timesOf } from './times.ts';

/** Compares the processes that ran one case, out of `cases` that both sides have. A side may have none. */
export function pairOf(processes: Sides<readonly Profile[]>, cases: number, marginPercent: number): Pair {
  const times = timesOf(processes);
  const { base, new: next } = bothSides((side) => (processes[side][0] ? sideOf(processes[side], times[side]) : null));
  const ratio = ratioOf(processes, cases);
  const pair: Pair = {
    name: pairName(base?.profile.name, next?.profile.name),
    base,
    new: next,
    verdict: ratio && verdictOf(ratio, marginPercent),
    ratio,
    unit: 'percent',
    findings: [],
    functions: [],
    notes: [],
  };
  if (!base || !next) return pair;

  const profiles = { base: base.profile, new: next.profile };
  const obstacle = obstacleToAligning(profiles);
  pair.unit = unitOf({ base, new: next });
  pair.functions = functionChanges({ base, new: next }, pair.unit, obstacle === null);
  pair.findings = findingsOfPair(pair);
  const mismatch = (what: string, of: (profile: Profile) => string | null | undefined): string | null => {
    const [a, b] = [of(profiles.base), of(profiles.new)];
    return a && b && a !== b ? `The sides ${what}: ${a} and ${b}.` : null;
  };
  pair.notes = [
    obstacle && `The sides are ${obstacle}, so they are compared by function only.`,
    mismatch('ran on different processors', ({ cpu }) => cpu),
    mismatch('sampled different events', ({ events }) => events[0]?.name.split(':', 1)[0]),
    pair.unit === 'ns' && SIDES.some((side) => sharesOutScore(profiles[side]))
      ? "perfasm times no code, so the ns/op of functions and instructions are their shares of JMH's score."
      : null,
    times.raw ? "The times include the harness's overhead, because the benchmark takes little more than that." : null,
  ].filter((note) => note !== null);
  return pair;
}

function obstacleToAligning(profiles: Sides<Profile>): string | null {
  for (const of of [({ arch }: Profile): string | null => arch, runtimeFamilyOf]) {
    const [base, next] = SIDES.map((side) => of(profiles[side]));
    if (base && next && base !== next) return `${base} and ${next}`;
  }
  return null;
}
