import { type FunctionChange, isEdit, type Pair, SIDES } from '../../model/comparison.ts';
import { joined, type Line, styled } from '../segments.ts';
import { fateLine, originsText } from './changes.ts';
import { costFormatOf, costsLine, deltaLine } from './costs.ts';
import { shownDiffRows } from './folding.ts';
import { chosenChanges, isAskedFor, type Selection } from './selection.ts';

/** The diff of one function. */
export interface DiffSection {
  heading: Line;
  change: FunctionChange;
  /** The other rows are folded; null folds nothing. */
  shown: ReadonlySet<number> | null;
}

const MOST_SECTIONS = 4;
/** About how many of each side's instructions a section shows. */
const ROWS = { first: 80, later: 40 };
/** The part of a side's time from which a function's listing is shown unasked. */
const LEAST_FRACTION = 0.05;

export function diffSectionsOf(pair: Pair, options: Selection): DiffSection[] {
  const asked = isAskedFor(options);
  const sections: DiffSection[] = [];
  const chosen = chosenChanges(pair, options);
  const explained = new Set(pair.findings.map((finding) => pair.functions[finding.function ?? -1]!));
  for (const change of asked ? chosen : new Set([...explained, ...chosen])) {
    if (!asked && sections.length === MOST_SECTIONS) break;
    if (!(asked || explained.has(change) || tellsSomething(pair, change)) || change.rows.length === 0) continue;
    const shown = asked ? null : shownDiffRows(change, sections.length === 0 ? ROWS.first : ROWS.later);
    sections.push({ heading: diffHeadingOf(pair, change), change, shown: shown?.size ? shown : null });
  }
  return sections;
}

function diffHeadingOf(pair: Pair, change: FunctionChange): Line {
  const format = costFormatOf(pair);
  return joined([
    styled('strong', change.name),
    styled('loop', originsText(change)),
    joined([costsLine(change.cost, format), deltaLine(change.cost, format)], styled('text', '  ')),
    fateLine(change),
  ]);
}

/** Hot code that differs, or the same code at another cost. The harness's own code is never the story. */
function tellsSomething(pair: Pair, change: FunctionChange): boolean {
  const { cost, presence } = change;
  if (presence === 'unlisted' || SIDES.some((side) => change[side]?.role === 'harness')) return false;
  const largest = Math.max(cost.base ?? 0, cost.new ?? 0);
  if (pair.unit !== 'local-percent' && largest < LEAST_FRACTION * costFormatOf(pair).total) return false;
  if (presence !== 'both') return cost.significant && (change.base ?? change.new)!.role !== 'runtime';
  const timeMoved = cost.significant && pair.unit === 'ns' && pair.verdict !== 'same';
  return timeMoved || change.rows.some(isEdit);
}
