// A small loop that is the same code on both sides, but lies across more or fewer of the lines that the CPU fetches.
import type { Loop } from '../../analysis/loops.ts';
import { bothSides, type FunctionChange, isEdit, type SideName } from '../../model/comparison.ts';
import { type Cause, instructionsOf, loopOn, rowsOfLoop, type Subject } from './rule.ts';

const LINE_BYTES = 64;
/** One line more hardly slows a loop that already takes this many. */
const MOST_LINES = 3;

export function lineCrossing({ pair, change }: Subject): Cause[] {
  if (pair.verdict === 'same') return [];
  // Placement differs between any two runs, so it is a cause only where the time followed it.
  const moved = change.loops.filter(({ cost }) => cost.significant);
  return moved.flatMap((loop): Cause[] => {
    const { cost } = loop;
    const { base, new: next } = bothSides((side) => linesTaken(change, side, loopOn(change, side, loop)));
    if (!base || !next || base === next || Math.min(base, next) > MOST_LINES) return [];
    const rows = rowsOfLoop(change, 'new', loop);
    const isEdited = [...rows, ...rowsOfLoop(change, 'base', loop)].some((row) => isEdit(change.rows[row]!));
    if (isEdited || cost.delta! > 0 !== next > base) return [];
    const message =
      next > base
        ? `The same loop now crosses a ${LINE_BYTES}-byte line: it takes ${next} instead of ${base}. Its place, not its code, is the likely cause; loop alignment settles that.`
        : `The same loop now takes ${next} instead of ${base} lines of ${LINE_BYTES} bytes. Its place, not its code, is the likely cause.`;
    return [{ kind: 'line-crossing', message, rows, cost, data: { baseLines: base, newLines: next } }];
  });
}

function linesTaken(change: FunctionChange, side: SideName, loop: Loop): number | null {
  const { address } = change[side]!;
  const [first, last] = [instructionsOf(change, side)[loop.first]!, instructionsOf(change, side)[loop.last]!];
  if (address === null || loop.children.length > 0) return null;
  if (first.offset === null || last.offset === null || last.length === null) return null;
  const lineOf = (offset: number): number => Math.floor((address + offset) / LINE_BYTES);
  return lineOf(last.offset + last.length - 1) - lineOf(first.offset) + 1;
}
