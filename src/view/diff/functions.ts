import { bothSides, type FunctionChange, type Pair, SIDES } from '../../model/comparison.ts';
import { heatBar } from '../heat.ts';
import { formatCount } from '../numbers.ts';
import { type Line, plain, styled } from '../segments.ts';
import { timeApart } from '../summary/functions.ts';
import { BARS, left, right, type Table, type TableRow, tableOf } from '../table.ts';
import { fateLine, originsText } from './changes.ts';
import { type CostFormat, costFormatOf, deltaLine, directionStyle } from './costs.ts';
import { chosenChanges, isAskedFor, type Selection } from './selection.ts';

const MOST_FUNCTIONS = 10;

/** A row's `function` is an index into the pair's functions. */
export function functionsTable(pair: Pair, options: Selection): Table {
  const asked = isAskedFor(options);
  // What ran only on other threads has samples, but no part in the time.
  const isTimed = ({ cost }: FunctionChange): boolean => pair.unit !== 'ns' || !!(cost.base || cost.new);
  const chosen = chosenChanges(pair, options).filter((change) => asked || isTimed(change));
  const shown = asked ? chosen : chosen.slice(0, MOST_FUNCTIONS);
  const format = costFormatOf(pair);
  const indices = new Map(pair.functions.map((change, index) => [change, index]));
  const sizeOf = ({ cost }: FunctionChange): number => (cost.significant ? Math.abs(cost.delta!) : 0);
  const largest = shown.reduce((most, change) => Math.max(most, sizeOf(change)), 0);
  const rows = shown.map((change): TableRow => {
    const { cost } = change;
    return {
      function: indices.get(change)!,
      cells: [
        ...SIDES.map((side) => plain(cost[side] === null ? '' : format.text(cost[side]))),
        cost.significant ? deltaLine(cost, format) : styled('dim', cost.delta === null ? '' : 'noise'),
        heatBar(sizeOf(change), largest, directionStyle(cost.delta ?? 0)),
        fateLine(change, true),
        styled('target', change.name),
        styled('dim', originsText(change)),
      ],
    };
  });
  const rest = chosen.length - shown.length;
  if (rest > 0) rows.push(remarkRow([[], []], styled('dim', `⋯ ${formatCount(rest)} more; --all lists them`)));
  if (pair.unit === 'ns') rows.push(...rowsApart(pair, format));
  const costs = [right('base'), right('new'), right(`Δ ${format.title}`), BARS];
  return tableOf('Functions', [...costs, left('code'), left('function'), left('source')], rows);
}

function remarkRow(costs: Line[], text: Line): TableRow {
  return { cells: [...costs, [], [], [], text] };
}

/** The time that no function has, such as a new wait for a lock. */
function rowsApart(pair: Pair, format: CostFormat): TableRow[] {
  const parts = bothSides((side) => new Map(timeApart(pair[side]!.profile).map(([time, text]) => [text, time])));
  return [...new Set([...parts.base.keys(), ...parts.new.keys()])].map((text) => {
    const times = SIDES.map((side) => parts[side].get(text));
    return remarkRow(
      times.map((time) => plain(time === undefined ? '' : format.text(time))),
      styled('note', text),
    );
  });
}
