import type { SourceCosts } from '../../analysis/source-costs.ts';
import type { Profile } from '../../model/profile.ts';
import { heatStyle } from '../heat.ts';
import { fileNameOf, placeOf, shortName } from '../names.ts';
import { formatPercent, formatScaled } from '../numbers.ts';
import { sourceText } from '../scopes.ts';
import { type Line, plain, styled } from '../segments.ts';
import { left, right, type Table, tableOf } from '../table.ts';
import { timeScaleOf } from './account.ts';
import { timeColumn } from './functions.ts';

const LEAST_PERCENT = 0.5;

/** Whether inlining moved enough time for the source's view to differ from the functions'. */
export function hasInlining({ methods }: SourceCosts): boolean {
  return methods.some(({ inlinedPercent }) => inlinedPercent >= 1);
}

/** The hottest source methods and the hottest lines, with inlining undone. */
export function sourceTables(profile: Profile, costs: SourceCosts, count: number): Table[] {
  const scale = timeScaleOf(profile);
  const hottest = <T extends { percent: number }>(all: T[]): T[] =>
    all.slice(0, count).filter(({ percent }, rank) => rank === 0 || percent >= LEAST_PERCENT);
  const costCells = ({ percent, nsPerOp }: { percent: number; nsPerOp: number | null }): Line[] => [
    styled(heatStyle(percent), formatPercent(percent)),
    styled(heatStyle(percent), scale ? formatScaled(nsPerOp, scale) : ''),
  ];

  const methods = hottest(hasInlining(costs) ? costs.methods : []).map((cost) => {
    const host = shortName(profile.functions[cost.function]!.name);
    const part = cost.inlinedPercent < 0.99 * cost.percent ? 'partly ' : '';
    const into = host === shortName(cost.method) ? '' : ` into ${host}`;
    const remark = styled('dim', cost.inlinedPercent > 0 ? `  ${part}inlined${into}` : '');
    return { cells: [...costCells(cost), [...plain(cost.method), ...remark]], function: cost.function };
  });
  const lines = hottest(costs.lines).map((cost) => ({
    cells: [
      ...costCells(cost),
      plain(placeOf({ ...cost, bci: null })),
      styled('dim', cost.file && !cost.text ? fileNameOf(cost.file) : ''),
      sourceText(cost.text),
    ],
    function: cost.function,
  }));
  const columns = [right('share'), timeColumn(scale)];
  return [
    tableOf('Source methods, with inlining undone', [...columns, left('method')], methods),
    tableOf('Source lines', [...columns, left('line'), left('file'), left('')], lines),
  ].filter(({ rows }) => rows.length > 0);
}
