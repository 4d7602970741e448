// A sample lands some way after its cause, so single rows trade time at random. A whole loop's cost can be trusted.
import { controlFlowOf, loopAt, ownRowsOf } from '../analysis/control-flow.ts';
import { addKnown } from '../analysis/cost.ts';
import type { Loop } from '../analysis/loops.ts';
import {
  bothSides,
  type DiffRow,
  type LoopChange,
  type LoopPlace,
  rowsByInstruction,
  SIDES,
  type SideName,
  type Sides,
} from '../model/comparison.ts';
import type { Instruction } from '../model/instruction.ts';
import { compareCosts, type Whole } from './costs.ts';
import { groupBy } from './stages.ts';

interface Measured extends LoopPlace {
  cost: number | null;
}

/** The sampled loops of a function. Two are one loop when each shares more rows with the other than with any else. */
export function loopChanges(
  listings: Sides<readonly Instruction[]>,
  rows: readonly DiffRow[],
  wholes: Sides<Whole>,
): LoopChange[] {
  if (rows.length === 0) return [];
  const flows = bothSides((side) => controlFlowOf(listings[side]));
  const free = bothSides((side) => measure(listings[side], rows, side));
  const holders = rows.map((row) => bothSides((side) => loopAt(flows[side], row[side] ?? -1)));
  const shared = groupBy(
    holders.filter((loops) => loops.base && loops.new),
    (loops) => `${loops.base!.header} ${loops.new!.header}`,
  );
  const changes: LoopChange[] = [];
  const take = (loops: Sides<Loop | null>): void => {
    const measured = bothSides((side) => (loops[side] ? free[side].get(loops[side])! : null));
    for (const side of SIDES) free[side].delete(loops[side]!);
    const costs = bothSides((side) => measured[side]?.cost ?? null);
    if (costs.base || costs.new) changes.push({ ...measured, cost: compareCosts(costs, wholes) });
  };
  for (const [loops] of shared.sort((a, b) => b.length - a.length)) {
    if (SIDES.every((side) => free[side].has(loops![side]!))) take(loops!);
  }
  for (const side of SIDES) for (const loop of free[side].keys()) take({ base: null, new: null, [side]: loop });
  return changes;
}

function measure(instructions: readonly Instruction[], rows: readonly DiffRow[], side: SideName): Map<Loop, Measured> {
  const flow = controlFlowOf(instructions);
  const rowOf = rowsByInstruction(rows, side);
  const measured = new Map<Loop, Measured>();
  for (const [index, loop] of [...flow.loops.entries()].reverse()) {
    const own = ownRowsOf(flow, loop);
    const inner = loop.children.map((child) => measured.get(child)!);
    const costs = [...own.map((at) => rows[rowOf[at]!]!.cost[side]), ...inner.map(({ cost }) => cost)];
    measured.set(loop, {
      index,
      row: rowOf[loop.first]!,
      depth: loop.depth,
      instructions: inner.reduce((sum, { instructions }) => sum + instructions, own.length),
      cost: costs.reduce(addKnown, null),
    });
  }
  return measured;
}
