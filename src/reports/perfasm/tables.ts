import { addKnown } from '../../analysis/cost.ts';
import type { Profile } from '../../model/profile.ts';
import { columns, type Description, rule } from './layout.ts';
import type { TableRegion } from './regions.ts';

interface Row extends Description {
  percents: readonly (number | null)[];
}

/** Less than this is rounding. */
const LEAST_REST = 0.005;

/** Hottest Regions, Hottest Methods and Distribution by Source. */
export function tableLines(
  profile: Profile,
  regions: readonly TableRegion[],
  descriptions: readonly Description[],
  top: number,
): string[] {
  const methods = profile.functions.flatMap(({ percents }, index) =>
    percents[0] ? [{ ...descriptions[index]!, percents }] : [],
  );
  const sources = profile.sources.map(({ name, percent }) => ({ source: name, name: '', percents: [percent] }));
  const hottest = regions.map(({ function: index, percents }) => ({ ...descriptions[index]!, percents }));
  const width = [...hottest.slice(0, top), ...methods.slice(0, top), ...sources].reduce(
    (most, { source }) => Math.max(most, source.length),
    0,
  );
  // The sources cover the whole profile, where an imported file's tables name only the hottest code.
  const whole = sources.length > 0 ? sumOf(sources)[0]! : null;

  const table = (title: string, rows: readonly Row[], limit: number, noun: string): string[] => {
    if (rows.length === 0) return [];
    const cells = (percents: Row['percents']): string =>
      columns(
        profile.events.map((_, event) => percents[event] ?? null),
        true,
      );
    const total = sumOf(rows);
    const unnamed = Math.max(0, (whole ?? 0) - total[0]!);
    const others = unnamed < LEAST_REST ? sumOf(rows.slice(limit)) : [(sumOf(rows.slice(limit))[0] ?? 0) + unnamed];
    const count = unnamed < LEAST_REST ? `${rows.length - limit} ` : '';
    return [
      rule(title),
      ...rows
        .slice(0, limit)
        .map(({ percents, source, name }) => `${cells(percents)}${source.padStart(width)}  ${name}`),
      ...(others.length > 0 ? [`${cells(others)}<...other ${count}warm ${noun}...>`] : []),
      rule(),
      `${cells(unnamed < LEAST_REST ? total : [whole])}<totals>`,
      '',
    ];
  };
  return [
    ...table('Hottest Regions', hottest, top, 'regions'),
    ...table('Hottest Methods (after inlining)', methods, top, 'methods'),
    ...table('Distribution by Source', sources, Infinity, 'sources'),
  ];
}

function sumOf(rows: readonly Row[]): (number | null)[] {
  const sums: (number | null)[] = [];
  for (const { percents } of rows)
    for (const [event, percent] of percents.entries()) sums[event] = addKnown(sums[event] ?? null, percent);
  return sums;
}
