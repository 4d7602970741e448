import { type Comparison, type Pair, type Ratio, SIDES, type Side, type Verdict } from '../../model/comparison.ts';
import { formatTime } from '../numbers.ts';
import { joined, type Line, plain, type Style, styled } from '../segments.ts';
import { left, right, type Table, tableOf } from '../table.ts';
import { signed } from './costs.ts';

const STYLES: Record<Verdict, Style> = { slower: 'hot', faster: 'loop', same: 'strong', unsure: 'warning' };

export function ratioText(ratio: number): string {
  return `${ratio < 0.1 ? ratio.toPrecision(3) : ratio.toFixed(ratio < 10 ? 3 : 1)}×`;
}

function changeText(ratio: number): string {
  return `${signed(100 * (ratio - 1), (size) => size.toFixed(size < 100 ? 1 : 0))}%`;
}

/** `1.180× to 1.224×`; empty where there is none. */
export function intervalText({ low, high }: Ratio): string {
  return low === null || high === null ? '' : `${ratioText(low)} to ${ratioText(high)}`;
}

export function timeText(side: Side | null): string {
  return side?.nsPerOp ? formatTime(side.nsPerOp) : '';
}

function verdictWord(pair: Pair): Line {
  if (pair.verdict) return styled(STYLES[pair.verdict], pair.verdict);
  const absent = SIDES.find((side) => !pair[side]);
  return styled('dim', absent ? `no result in ${absent}` : 'no timing');
}

/** The answer in one line. */
export function verdictLine(pair: Pair, marginPercent: number): Line {
  const { ratio, verdict } = pair;
  if (!ratio) return pair.base && pair.new ? styled('dim', 'No timing, so no verdict.') : verdictWord(pair);
  const alone = SIDES.some((side) => pair[side]!.times.length === 1);
  const basis = alone ? 'one process a side gives no interval' : 'no interval from these processes';
  return joined([
    [...verdictWord(pair), ...plain(verdict === 'same' ? ` within ${marginPercent}%` : '')],
    [...styled('strong', ratioText(ratio.value)), ...plain(` (${changeText(ratio.value)})`)],
    ratio.low === null ? styled('dim', basis) : plain(`95% interval ${intervalText(ratio)}`),
  ]);
}

/** One row for each case. */
export function verdictsTable({ pairs }: Comparison): Table {
  const columns = [
    left('case'),
    right('base'),
    right('new'),
    right('ratio'),
    left('95% interval'),
    left('verdict'),
    right('processes'),
  ];
  const rows = pairs.map((pair) => ({
    cells: [
      styled('target', pair.name),
      plain(timeText(pair.base)),
      plain(timeText(pair.new)),
      styled('strong', pair.ratio ? ratioText(pair.ratio.value) : ''),
      plain(pair.ratio ? intervalText(pair.ratio) : ''),
      verdictWord(pair),
      styled('dim', pair.ratio ? `${pair.base!.times.length} + ${pair.new!.times.length}` : ''),
    ],
  }));
  return tableOf('Cases', columns, rows);
}

export function processesText(count: number): string {
  return `${count} process${count === 1 ? '' : 'es'}`;
}
