import { type LoopChange, SIDES, type SideName } from '../../model/comparison.ts';
import { formatCount, plural } from '../numbers.ts';
import { type Line, styled } from '../segments.ts';

/** The loops to announce above each row, outermost first. */
export function loopsByRow(loops: readonly LoopChange[]): Map<number, LoopChange[]> {
  const byRow = new Map<number, LoopChange[]>();
  const depthOf = (loop: LoopChange): number => (loop.new ?? loop.base)!.depth;
  for (const loop of loops.toSorted((a, b) => depthOf(a) - depthOf(b))) {
    const row = Math.min(...SIDES.map((side) => loop[side]?.row ?? Infinity));
    byRow.set(row, [...(byRow.get(row) ?? []), loop]);
  }
  return byRow;
}

/** `loop · 6 → 8 instructions`; empty where those sides do not have it. */
export function loopLine(loop: LoopChange, sides: readonly SideName[] = SIDES): Line {
  const places = SIDES.flatMap((side) => (sides.includes(side) && loop[side]) || []);
  const [first, last] = [places[0], places.at(-1)];
  if (!first || !last) return [];
  const before = first.instructions === last.instructions ? '' : `${formatCount(first.instructions)} → `;
  const name = last.depth > 1 ? `loop, depth ${last.depth}` : 'loop';
  return styled('loop', `${name} · ${before}${plural(last.instructions, 'instruction')}`);
}
