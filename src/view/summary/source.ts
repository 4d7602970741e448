import {
  COUNTED_FUNCTIONS,
  type SourceCost,
  type SourceCosts,
  type SourceMethod,
} from '../../analysis/source-costs.ts';
import type { Finding } from '../../model/finding.ts';
import type { Profile } from '../../model/profile.ts';
import { heatStyle } from '../heat.ts';
import { fittedName, placeOf, shortName } from '../names.ts';
import { formatPercent, formatScaled } from '../numbers.ts';
import { sourceText } from '../scopes.ts';
import { joined, type Line, plain, type Style, styled } from '../segments.ts';
import { left, right, type Table, type TableRow, tableOf } from '../table.ts';
import { timeScaleOf } from './account.ts';
import { timeColumn } from './functions.ts';

const LEAST_PERCENT = 1;
const MOST_METHODS = 5;
const MOST_LINES = 5;
const MOST_SKID_NOTES = 2;
/** The characters that the figures need. */
const BESIDE_NAME = 20;

/** Whether inlining moved enough time for the source's view to differ from the functions'. */
export function hasInlining({ methods }: SourceCosts): boolean {
  return methods.some(({ inlinedPercent }) => inlinedPercent >= LEAST_PERCENT);
}

/** The hottest source methods with inlining undone, each followed by its hottest lines. */
export function sourceTable(profile: Profile, costs: SourceCosts, width: number | null): Table {
  const scale = timeScaleOf(profile);
  const hottest = <T extends SourceCost>(all: T[], count: number): T[] =>
    all.slice(0, count).filter(({ percent }) => percent >= Math.min(LEAST_PERCENT, all[0]!.percent / 2));
  const rowOf = (cost: SourceCost, style: Style, text: Line): TableRow => ({
    cells: [
      styled(style, formatPercent(cost.percent)),
      styled(style, scale ? formatScaled(cost.nsPerOp, scale) : ''),
      text,
    ],
    function: cost.function,
  });

  const lines = hottest(costs.lines, MOST_LINES);
  const rows = hottest(costs.methods, MOST_METHODS).flatMap((cost) => {
    const remark = inliningText(cost, profile.functions[cost.function]!.name);
    const name = fittedName(cost.method, width && width - BESIDE_NAME - remark.length);
    const own = lines.filter(({ method }) => method === cost.method);
    return [
      rowOf(cost, heatStyle(cost.percent), joined([plain(name), styled('dim', remark)], plain('  '))),
      ...own.map((line) => rowOf(line, 'dim', [...styled('dim', `  line ${line.line}  `), ...sourceText(line.text)])),
    ];
  });
  const within = costs.uncountedPercent >= LEAST_PERCENT ? ` of the ${COUNTED_FUNCTIONS} hottest functions` : '';
  const columns = [right('share'), timeColumn(scale), left('method')];
  return tableOf(`Source methods and lines${within}, with inlining undone`, columns, rows);
}

/** Warns where the table counts a slow instruction's samples for another line than its own. */
export function skidNotes({ functions }: Profile, findings: readonly Finding[]): string[] {
  const notes = findings.flatMap(({ kind, function: index, instructions, data }) => {
    if (kind !== 'skid') return [];
    const [own, blamed] = instructions.map((row) => functions[index!]!.listing!.instructions[row]!.scopes[0]);
    if (!own?.line || !blamed?.line || own.line === blamed.line) return [];
    return `Samples of ${placeOf(blamed)} are likely caused by the ${data.cause} in ${placeOf(own)}, which runs just before.`;
  });
  return [...new Set(notes)].slice(0, MOST_SKID_NOTES);
}

function inliningText({ method, percent, inlinedPercent }: SourceMethod, host: string): string {
  if (inlinedPercent === 0) return '';
  const into = shortName(host) === shortName(method) ? '' : ` into ${shortName(host)}`;
  return `${inlinedPercent < 0.99 * percent ? 'partly ' : ''}inlined${into}`;
}
