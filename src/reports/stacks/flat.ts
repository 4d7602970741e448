import { functionMatcher } from '../../analysis/selection.ts';
import type { Func, Profile } from '../../model/profile.ts';
import type { ReportOptions } from '../../model/report-options.ts';
import { tokensOf } from '../../view/instruction-text.ts';
import { textOf } from '../../view/segments.ts';
import { hasNoTotals } from '../perfasm/regions.ts';
import { type Frame, frameOf, type Measure, plainFrame, type Tree } from './tree.ts';

/** A flame graph would otherwise say that the functions took equal time. */
const SCALED = '(each function scaled to 100%)';
const UNLISTED = '(functions that the source does not list)';

/** For a profile with no stacks: its functions, with their sampled instructions as callees. */
export function flatTree(profile: Profile, { function: glob, syntax }: ReportOptions): Tree {
  const local = hasNoTotals(profile);
  const frames: Frame[] = [];
  const parents: number[] = [];
  const columns = profile.events.map((): number[] => []);
  const add = (frame: Frame, parent: number, percents: readonly (number | null)[]): number => {
    for (const [event, column] of columns.entries()) column.push(Math.max(0, Math.round(100 * (percents[event] ?? 0))));
    parents.push(parent);
    return frames.push(frame) - 1;
  };

  const root = local ? add(plainFrame(SCALED), -1, []) : -1;
  const matches = glob === null ? (): boolean => true : functionMatcher(glob);
  const addFunction = (func: Func): void => {
    const node = add(frameOf(func), root, func.percents);
    const instructions = func.listing?.instructions ?? [];
    instructions.forEach(({ shares, offset }, row) => {
      const percents = shares.map((share) => (local ? share.ofFunction : share.ofTotal));
      if (!percents.some(Boolean)) return;
      const text = textOf(tokensOf({ arch: profile.arch, syntax, instructions }, row));
      const leaf = add(
        plainFrame(`${offset === null ? `row ${row}` : `+0x${offset.toString(16)}`}: ${text}`),
        node,
        percents,
      );
      for (const column of columns) column[node] = Math.max(0, column[node]! - column[leaf]!);
    });
  };
  profile.functions.filter(matches).forEach(addFunction);
  if (!local && glob === null) {
    const rest = columns.map((column) => 100 - column.reduce((sum, value) => sum + value, 0) / 100);
    add(plainFrame(UNLISTED), -1, rest);
  }

  const events = columns.map(
    (values, event): Measure => ({ name: profile.events[event]!.name, unit: 'basis points', values }),
  );
  const count = events[0] ?? { name: 'samples', unit: 'count', values: [] };
  return { frames, parents, nodes: [...frames.keys()], count, events };
}
