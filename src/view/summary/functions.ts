import { addKnown } from '../../analysis/cost.ts';
import { inclusivePercents } from '../../analysis/inclusive.ts';
import { isSampled } from '../../analysis/selection.ts';
import type { Func, Profile } from '../../model/profile.ts';
import { heatBar, heatStyle } from '../heat.ts';
import { compilationOf, fittedName, originOf } from '../names.ts';
import { formatCount, formatPercent, formatScaled, plural, type TimeScale } from '../numbers.ts';
import { joined, type Line, plain, styled } from '../segments.ts';
import { BARS, left, right, type Table, type TableRow, tableOf } from '../table.ts';
import { timeScaleOf } from './account.ts';

/** The characters that the other columns may need. */
const BESIDE_NAME = 50;
const ROWS = 8;
const FLAT_ROWS = 15;
const LEAST_PERCENT = 0.5;
const LEAST_CALLER = 5;
/** A profile is flat when its hottest function has less. */
const FLAT_PERCENT = 10;
/** Time outside the samples is shown from this fraction of the benchmark's. */
const LEAST_APART = 0.01;
const ON_OTHER_THREADS = 'on other threads, and no part of the time above';

export function isFlat({ functions }: Profile): boolean {
  return (functions[0]?.percents[0] ?? 100) < FLAT_PERCENT;
}

function functionName(func: Func, width: number | null): Line {
  const name = fittedName(func.name, width && width - BESIDE_NAME);
  const ours = func.role === 'harness' || func.role === 'kernel';
  return joined([styled(ours ? 'dim' : 'text', name), styled('dim', compilationOf(func))], plain('  '));
}

/** The hottest functions, or the `chosen` ones; then the rest in one row, and the time that has no samples. */
export function functionsTable(profile: Profile, chosen: readonly number[] | null, width: number | null): Table {
  const { functions, events } = profile;
  const scale = timeScaleOf(profile);
  const sampled = [...functions.keys()].filter((index) => isSampled(functions[index]!));
  const listed = chosen ?? sampled.filter((index, rank) => isListed(profile, functions[index]!, rank));
  const rest = chosen ? [] : sampled.slice(listed.length).map((index) => functions[index]!);
  const hottest = functions[listed[0] ?? 0]?.percents[0] ?? 0;

  const rows = listed.map((index): TableRow => {
    const func = functions[index]!;
    const shares = events.map((_, event) => func.percents[event] ?? null);
    const style = heatStyle(shares[0] ?? 0);
    const cells = [
      ...shares.map((share) => styled(heatStyle(share ?? 0), formatPercent(share))),
      styled(style, scale ? formatScaled(func.nsPerOp, scale) : ''),
      heatBar(shares[0] ?? 0, hottest, style),
      plain(shares[0] === null && func.listing ? formatCount(func.listing.instructions.length) : ''),
      styled('loop', originOf(func)),
      functionName(func, width),
    ];
    return { cells, function: index };
  });
  const extraRow = (shares: (number | null)[], nsPerOp: number | null, text: Line): TableRow => ({
    cells: [
      ...events.map((_, event) => styled('dim', formatPercent(shares[event]))),
      styled(text[0]!.style, scale ? formatScaled(nsPerOp, scale) : ''),
      [],
      [],
      [],
      text,
    ],
  });
  if (rest.length > 0) {
    const sum = (of: (func: Func) => number | null | undefined): number | null =>
      rest.map(of).reduce<number | null>(addKnown, null);
    const shares = events.map((_, event) => sum((func) => func.percents[event]));
    rows.push(
      extraRow(
        shares,
        sum((func) => func.nsPerOp),
        styled('dim', `⋯ ${plural(rest.length, 'more function')}`),
      ),
    );
  }
  const others = profile.threads.reduce((sum, { measured, percent }) => sum + (measured === false ? percent : 0), 0);
  for (const [nsPerOp, text] of timeApart(profile)) {
    const withShare = `on other threads: ${formatPercent(others)} of the shares, none of the times`;
    rows.push(extraRow([], nsPerOp, styled('note', text === ON_OTHER_THREADS && others > 0 ? withShare : text)));
  }

  const shareColumns = events.map(({ name }) => right(events.length > 1 ? name : 'share'));
  return tableOf(
    'Functions',
    [...shareColumns, timeColumn(scale), BARS, right('instructions'), left('source'), left('function')],
    rows,
  );
}

export function timeColumn(scale: TimeScale | null): ReturnType<typeof right> {
  return right(`${scale?.unit}/op`);
}

function isListed(profile: Profile, { percents: [percent = null] }: Func, rank: number): boolean {
  if (percent === null) return true;
  return isFlat(profile) ? rank < FLAT_ROWS : rank < ROWS && percent >= LEAST_PERCENT;
}

/** The parts of a benchmark's cost that are not spread over its functions. */
export function timeApart({ benchmark }: Profile): [nsPerOp: number, text: string][] {
  if (!benchmark?.timing) return [];
  const least = LEAST_APART * (benchmark.timing.rawNsPerOp ?? benchmark.timing.nsPerOp);
  const parts: [number | null, string][] = [
    [benchmark.offCpuNsPerOp, 'off the CPU: asleep or waiting'],
    [benchmark.unsampledKernelNsPerOp, 'in the kernel, which was not sampled'],
    [benchmark.otherThreadsNsPerOp, ON_OTHER_THREADS],
  ];
  return parts.filter((part): part is [number, string] => !!part[0] && part[0] >= least);
}

/** Where no function is hot by itself, the callers that the time adds up under. */
export function callersTable(profile: Profile, width: number | null): Table {
  const { functions } = profile;
  const totals = (isFlat(profile) && inclusivePercents(profile)) || new Float64Array();
  const isCaller = (index: number): boolean => totals[index]! > 2 * (functions[index]!.percents[0] ?? 0);
  const callers = [...totals.keys()].filter((index) => isCaller(index) && totals[index]! >= LEAST_CALLER);
  const users = callers.filter(
    (index) => functions[index]!.role === 'user' && functions[index]!.tier !== 'interpreter',
  );
  const rows = (users.length > 0 ? users : callers)
    .sort((a, b) => totals[b]! - totals[a]!)
    .slice(0, ROWS)
    .map((index) => ({
      cells: [
        plain(formatPercent(totals[index]!)),
        styled('dim', formatPercent(functions[index]!.percents[0] || null)),
        styled('loop', originOf(functions[index]!)),
        functionName(functions[index]!, width),
      ],
      function: index,
    }));
  return tableOf('With their callees', [right('total'), right('self'), left('source'), left('function')], rows);
}
