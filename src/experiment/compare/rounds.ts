import { orderOfRound, type Schedule, wantsAnotherRound } from '../../compare/statistics/schedule.ts';
import { ratioOf } from '../../compare/times.ts';
import { bothSides, type Ratio, type SideName } from '../../model/comparison.ts';
import type { Profile } from '../../model/profile.ts';

/** Runs one fresh process. Null ends the case: it failed or was interrupted. */
export type RunProcess = (side: SideName, round: number, soFar: Ratio | null) => Promise<Profile | null>;

/** Runs the sides of one case in turns, until the answer is clear or the budget is spent. */
export async function runRounds(run: RunProcess, cases: number, schedule: Schedule): Promise<void> {
  const processes = bothSides((): Profile[] => []);
  const startedAt = performance.now();
  let ratio: Ratio | null = null;
  for (let round = 0; ; round++) {
    for (const side of orderOfRound(round)) {
      const profile = await run(side, round, ratio);
      if (!profile) return;
      processes[side].push(profile);
    }
    ratio = ratioOf(processes, cases);
    const seconds = (performance.now() - startedAt) / 1000;
    if (!ratio || !wantsAnotherRound(ratio, round + 1, seconds, schedule)) return;
  }
}
