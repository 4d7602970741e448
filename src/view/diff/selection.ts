import { functionMatcher } from '../../analysis/selection.ts';
import { type FunctionChange, type Pair, SIDES } from '../../model/comparison.ts';
import type { ReportOptions } from '../../model/report-options.ts';

export type Selection = Pick<ReportOptions, 'function' | 'all'>;

export function isAskedFor(options: Selection): boolean {
  return options.all || options.function !== null;
}

/** Those that `--function` names, all of them for `--all`, and else the notable ones. */
export function chosenChanges({ functions }: Pair, options: Selection): FunctionChange[] {
  if (options.function === null) return functions.filter(({ notable }) => notable || options.all);
  const matches = functionMatcher(options.function);
  return functions.filter((change) => SIDES.some((side) => change[side] && matches(change[side])));
}
