import type { Share } from '../../model/instruction.ts';
import type { Header } from './headers.ts';
import type { Row } from './rows.ts';

export interface Shares {
  /** The function's share of the whole recording, for each event. */
  percents: (number | null)[];
  of(row: Row): readonly Share[];
  /** How much of the function the rows hold, where that is less than rounding explains. */
  shortfall: number | null;
}

/** Turns the numbers that perf printed into shares. */
export function sharesOf(header: Header, rows: readonly Row[], events: number): Shares {
  const sums = Array.from({ length: events }, (_, event) =>
    rows.reduce((sum, { values }) => sum + (values[event] ?? 0), 0),
  );
  const wholes = sums.map((sum, event) => wholesOf(header, sum, event));
  const part = (value: number, whole: number | null): number | null =>
    whole === null ? null : whole === 100 || value === 0 ? value : (100 * value) / Math.max(whole, value);
  const sharesFor = (values: readonly number[]): Share[] =>
    wholes.map(({ local, total }, event) => ({
      ofFunction: part(values[event] ?? 0, local),
      ofTotal: part(values[event] ?? 0, total),
    }));
  const unsampled = sharesFor([]);
  const held = part(sums[0]!, wholes[0]!.local)!;
  const rounding = 0.5 + 0.005 * rows.filter(({ values }) => values.length > 0).length;
  const elsewhere = held === 0 && sums.some((sum) => sum > 0);
  return {
    percents: wholes.map(({ total }, event) => part(sums[event]!, total)),
    of: ({ values }) => (values.length > 0 ? sharesFor(values) : unsampled),
    shortfall: held < 100 - rounding && !header.global && !elsewhere ? held : null,
  };
}

/** What a column would add up to over the function, and over the recording. */
function wholesOf(header: Header, sum: number, event: number): { local: number; total: number | null } {
  const total = totalOf(header, event);
  // With `--symbol`, perf's totals are of that function alone. Some versions print every global percentage as 0.
  const known = total !== null && sum < total * 0.999 && (sum > 0 || event > 0);
  if (header.unit === 'Percent' && !header.global) return { local: 100, total: null };
  return { local: (header.unit === 'Samples' && event === 0 && header.samples) || sum, total: known ? total : null };
}

function totalOf({ unit, events }: Header, event: number): number | null {
  return unit === 'Period'
    ? (events[event]?.total ?? null)
    : unit === 'Samples'
      ? (events[event]?.samples ?? null)
      : 100;
}
