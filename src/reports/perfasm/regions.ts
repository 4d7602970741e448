import { rowsBetween } from '../../analysis/control-flow.ts';
import { costOf } from '../../analysis/cost.ts';
import { hotRegionsOf, type Span } from '../../analysis/regions.ts';
import { shownFunctions } from '../../analysis/selection.ts';
import type { Instruction } from '../../model/instruction.ts';
import type { Profile } from '../../model/profile.ts';
import type { ReportOptions } from '../../model/report-options.ts';

/** A row of the table of regions. */
export interface TableRegion {
  function: number;
  /** For each event. */
  percents: (number | null)[];
  /** Null where there is no listing. */
  rows: Span | null;
}

/** Whether the source does not say what part of the run any listing took, as perf annotate does not. */
export function hasNoTotals({ functions }: Profile): boolean {
  const known = ({ shares }: Instruction): boolean => typeof shares[0]?.ofTotal === 'number';
  return (
    functions.length > 0 &&
    !functions.some((func) => typeof func.percents[0] === 'number' || func.listing?.instructions.some(known))
  );
}

/** Every sampled function has at least one region. Hottest first. */
export function regionsOf(profile: Profile, options: ReportOptions, local: boolean): TableRegion[] {
  const shown = new Set(shownFunctions(profile, options));
  const printed = new Map<number | null, TableRegion[]>();
  for (const { function: index, percent, rows } of profile.printedRegions) {
    if (!printed.has(index)) printed.set(index, []);
    if (!rows)
      printed
        .get(index)!
        .push({ function: index!, percents: profile.events.map((_, event) => (event ? null : percent)), rows });
  }

  const regions = profile.functions.flatMap((func, index): TableRegion[] => {
    const instructions = (shown.has(index) && func.listing?.instructions) || [];
    const unlisted = printed.get(index) ?? [];
    if (instructions.length === 0 && unlisted.length > 0 && !func.listing) return unlisted;
    if (instructions.length === 0)
      return func.percents[0] ? [{ function: index, percents: func.percents, rows: null }] : [];
    const percentsOf = (rows: Span): (number | null)[] =>
      profile.events.map(
        (_, event) => costOf(instructions, rowsBetween(rows), event)[local ? 'ofFunction' : 'ofTotal'],
      );
    // Rows with no address could not be put in order again.
    if (options.all || local || instructions.some(({ offset }) => offset === null)) {
      const rows = { first: 0, last: instructions.length - 1 };
      return [{ function: index, percents: percentsOf(rows), rows }, ...unlisted];
    }
    const hot = hotRegionsOf(profile, [index]).map(({ first, last, ofTotal }) => ({
      function: index,
      percents: [ofTotal, ...percentsOf({ first, last }).slice(1)],
      rows: { first, last },
    }));
    return [...hot, ...unlisted];
  });
  return local ? regions : regions.sort((a, b) => (b.percents[0] ?? 0) - (a.percents[0] ?? 0));
}
