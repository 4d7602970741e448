import type { Ratio, SideName } from '../../model/comparison.ts';
import { type Criteria, isSettled } from './verdict.ts';

export interface Schedule extends Criteria {
  /** The time that one case may take. The rounds that its first interval needs are run whatever it is. */
  budgetSeconds: number;
}

export const DEFAULT_BUDGET_SECONDS = 90;

/** The profile of every process is held in memory, and further rounds narrow the interval very little. */
export const MAX_ROUNDS = 50;

/** Each side goes first in every other round, so that steady drift and the cost of going first both cancel. */
export function orderOfRound(round: number): SideName[] {
  return round % 2 === 0 ? ['base', 'new'] : ['new', 'base'];
}

/** Whether to run another round, after `rounds` of them took `seconds` and gave `ratio`. */
export function wantsAnotherRound(ratio: Ratio, rounds: number, seconds: number, schedule: Schedule): boolean {
  if (ratio.low === null) return true;
  const fitsBudget = seconds + seconds / rounds <= schedule.budgetSeconds;
  return fitsBudget && rounds < MAX_ROUNDS && !isSettled(ratio, schedule);
}
