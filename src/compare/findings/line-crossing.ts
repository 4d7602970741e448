// A small loop that is the same code on both sides, but lies across more or fewer of the lines that the CPU fetches.
import { controlFlowOf, rowsBetween } from '../../analysis/control-flow.ts';
import { bothSides, type FunctionChange, isEdit, type SideName } from '../../model/comparison.ts';
import { type Cause, costOfParts, instructionsOf, rowsHolding, type Subject } from './rule.ts';

const LINE_BYTES = 64;
/** One line more hardly slows a loop that already takes this many. */
const MOST_LINES = 3;

export function lineCrossing({ pair, change, wholes }: Subject): Cause[] {
  if (change.presence !== 'both' || change.rows.length === 0 || pair.verdict === 'same') return [];
  const { loops } = controlFlowOf(instructionsOf(change, 'new'));
  const small = loops.filter(({ first, last, children }) => children.length === 0 && last - first < LINE_BYTES);
  const rowOf = rowsHolding(change, 'new', [...instructionsOf(change, 'new').keys()]);
  return small.flatMap((loop): Cause[] => {
    const rows = rowsBetween({ first: rowOf[loop.first]!, last: rowOf[loop.last]! });
    const parts = rows.map((row) => change.rows[row]!);
    if (parts.some((row) => isEdit(row) || row.change === 'unknown')) return [];
    const { base, new: next } = bothSides((side) => linesTaken(change, side, rows));
    if (!base || !next || base === next || Math.min(base, next) > MOST_LINES) return [];
    // Placement differs between any two runs, so it is a cause only where the time followed it.
    const cost = costOfParts(parts, wholes);
    if (!cost.significant || cost.delta! > 0 !== next > base) return [];
    const message =
      next > base
        ? `The same loop now crosses a ${LINE_BYTES}-byte line: it takes ${next} instead of ${base}. Its place, not its code, is the likely cause; loop alignment settles that.`
        : `The same loop now takes ${next} instead of ${base} lines of ${LINE_BYTES} bytes. Its place, not its code, is the likely cause.`;
    return [{ kind: 'line-crossing', message, rows, cost, data: { baseLines: base, newLines: next } }];
  });
}

function linesTaken(change: FunctionChange, side: SideName, rows: readonly number[]): number | null {
  const { address } = change[side]!;
  const instructions = rows.flatMap((row) => instructionsOf(change, side)[change.rows[row]![side] ?? -1] ?? []);
  const [first, last] = [instructions[0], instructions.at(-1)];
  if (address === null || !first || first.offset === null || !last?.length || last.offset === null) return null;
  const lineOf = (offset: number): number => Math.floor((address + offset) / LINE_BYTES);
  return lineOf(last.offset + last.length - 1) - lineOf(first.offset) + 1;
}
