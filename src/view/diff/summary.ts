import type { FailedCase } from '../../model/benchmark.ts';
import { type Comparison, type Divergence, type Pair, SIDES, type SideName } from '../../model/comparison.ts';
import type { Finding } from '../../model/finding.ts';
import { shortName } from '../names.ts';
import { formatNumber, formatTime, plural } from '../numbers.ts';
import { joined, type Line, plain, styled } from '../segments.ts';
import { platformOf, scoreText } from '../summary/account.ts';
import type { FindingText } from '../summary/findings.ts';
import { left, right, type Table, tableOf } from '../table.ts';
import { costFormatOf, signed } from './costs.ts';
import { functionsTable } from './functions.ts';
import type { Selection } from './selection.ts';
import { processesText, timeText, verdictLine } from './verdict.ts';

/** The answer for one case, before any listing. */
export interface PairSummary {
  title: string;
  /** Empty where the sides differ in it; `sides` then says. */
  platform: string;
  verdict: Line;
  /** What each side is, and what was measured of it. */
  sides: Table;
  /** A row's `function` is an index into the pair's functions. */
  functions: Table;
  /** One for each of the pair's findings. */
  findings: FindingText[];
  notes: string[];
}

export function pairSummaryOf(comparison: Comparison, pair: Pair, options: Selection): PairSummary {
  const platforms = new Set(SIDES.flatMap((side) => (pair[side] ? platformOf(pair[side].profile) : [])));
  const sideRows = SIDES.filter((side) => pair[side]).map((side) => ({
    cells: [
      styled('dim', side),
      styled('strong', pair[side]!.nsPerOp ? `${timeText(pair[side])}/op` : ''),
      styled('source', comparison.labels[side]),
      accountOf(pair, side, platforms.size > 1),
    ],
  }));
  const divergences = SIDES.flatMap((side) => pair[side]?.divergences.map((it) => divergenceText(side, it)) ?? []);
  return {
    title: pair.name,
    platform: platforms.size === 1 ? [...platforms][0]! : '',
    verdict: verdictLine(pair, comparison.marginPercent),
    sides: tableOf('', [left(''), right(''), left(''), left('')], sideRows),
    functions: functionsTable(pair, options),
    findings: pair.findings.map((finding) => findingText(pair, finding)),
    notes: [...divergences, ...pair.notes],
  };
}

export function failuresOf({ failures }: Comparison): FailedCase[] {
  return failures.map(({ name, side, message }) => ({ name: `${name} (${side})`, message }));
}

function accountOf(pair: Pair, side: SideName, withPlatform: boolean): Line {
  const { profile, times } = pair[side]!;
  const { benchmark, events } = profile;
  const range = `${formatTime(Math.min(...times))} to ${formatTime(Math.max(...times))}`;
  const allocated = SIDES.some((either) => pair[either]?.profile.benchmark?.allocatedBytesPerOp)
    ? (benchmark?.allocatedBytesPerOp ?? null)
    : null;
  const duration = !benchmark && profile.durationNs ? ` in ${formatTime(profile.durationNs)}` : '';
  const samples = events[0]?.samples ?? null;
  return joined([
    plain(times.length > 1 ? `${processesText(times.length)}, ${range}` : ''),
    // A score is one process's.
    plain(scoreText((times.length <= 1 && benchmark?.score) || null)),
    plain(allocated === null ? '' : `${formatNumber(allocated)} B/op`),
    styled('dim', samples === null ? '' : plural(samples, 'sample') + duration),
    styled('dim', withPlatform ? platformOf(profile) : ''),
  ]);
}

function findingText(pair: Pair, { kind, message, function: index, instructions, data }: Finding): FindingText {
  const change = pair.functions[index ?? -1];
  const row = change?.rows[instructions[0] ?? -1];
  const side = row?.new === null ? 'base' : 'new';
  const offset = change?.[side]?.listing?.instructions[row?.[side] ?? -1]?.offset ?? null;
  const place = offset === null ? '' : ` +0x${offset.toString(16)}${side === 'base' ? ' in base' : ''}`;
  const format = costFormatOf(pair);
  return {
    kind,
    share: typeof data.deltaNsPerOp === 'number' ? signed(data.deltaNsPerOp, format.text) + format.suffix : '',
    message,
    place: change ? shortName((change[side] ?? change).name) + place : '',
  };
}

function divergenceText(side: SideName, { function: name, versions }: Divergence): string {
  const ways = versions.map(({ tier, processes, nsPerOp, shown }) => {
    const time = nsPerOp === null ? '' : ` at ${formatTime(nsPerOp)}/op`;
    return `${processesText(processes)}${time} (${tier ?? 'inlined or not run'}${shown ? ', shown' : ''})`;
  });
  return `The ${side} side compiled ${name} in ${versions.length} ways: ${ways.join(', ')}. Their listings are not merged.`;
}
