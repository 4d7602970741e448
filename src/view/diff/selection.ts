import { functionMatcher, requireMatch } from '../../analysis/selection.ts';
import { type Comparison, type FunctionChange, type Pair, SIDES } from '../../model/comparison.ts';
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

/** Refuses a `--function` that matches nothing on either side. */
export function requireChange({ pairs }: Comparison, options: Selection): void {
  const profiles = pairs.flatMap((pair) => SIDES.flatMap((side) => pair[side]?.profile ?? []));
  requireMatch(profiles, options);
}

/** The cases that have more to show than their row in the table of verdicts. */
export function pairsShown(comparison: Comparison, options: Selection): Pair[] {
  requireChange(comparison, options);
  const { pairs } = comparison;
  if (pairs.length === 1) return pairs;
  const isNews = (pair: Pair): boolean =>
    isAskedFor(options) ||
    pair.verdict !== 'same' ||
    pair.findings.length + pair.notes.length > 0 ||
    SIDES.some((side) => pair[side]!.divergences.length > 0);
  return pairs.filter((pair) => chosenChanges(pair, options).length > 0 && isNews(pair));
}
