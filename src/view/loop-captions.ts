import { type ControlFlow, ownRowsOf, stretchOf } from '../analysis/control-flow.ts';
import { addKnown, costOf } from '../analysis/cost.ts';
import type { Loop } from '../analysis/loops.ts';
import type { Instruction } from '../model/instruction.ts';
import { formatPercent, formatTime, plural, type TimeScale } from './numbers.ts';
import { type Line, styled } from './segments.ts';

interface Totals {
  rows: number;
  percent: number;
  nsPerOp: number | null;
}

/** For the top row of each sampled loop, what the loop takes with the loops inside it. */
export function loopCaptions(
  instructions: readonly Instruction[],
  flow: ControlFlow,
  scale: TimeScale | null,
): Map<number, Line> {
  const totals = new Map<Loop, Totals>();
  const captions = new Map<number, Line>();
  for (const loop of flow.loops.toReversed()) {
    const own = ownRowsOf(flow, loop);
    const { ofTotal, ofFunction, nsPerOp } = costOf(instructions, own);
    const total = { rows: own.length, percent: ofTotal ?? ofFunction ?? 0, nsPerOp };
    for (const inner of loop.children.map((child) => totals.get(child)!)) {
      total.rows += inner.rows;
      total.percent += inner.percent;
      total.nsPerOp = addKnown(total.nsPerOp, inner.nsPerOp);
    }
    totals.set(loop, total);
    if (total.percent === 0) continue;
    const parts = [
      loop.depth > 1 ? `loop, depth ${loop.depth}` : 'loop',
      formatPercent(total.percent),
      total.nsPerOp !== null && scale ? `${formatTime(total.nsPerOp, scale)}/op` : '',
      plural(total.rows, 'instruction'),
    ];
    // A rotated loop is entered in its middle. Where an inner loop has taken the top, the entry must do.
    const top = stretchOf(flow, loop, loop.header).first;
    captions.set(
      captions.has(top) ? flow.blocks[loop.header]!.first : top,
      styled('loop', parts.filter(Boolean).join(' · ')),
    );
  }
  return captions;
}
