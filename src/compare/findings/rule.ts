import { controlFlowOf, loopAt, rowsBetween } from '../../analysis/control-flow.ts';
import { addKnown } from '../../analysis/cost.ts';
import {
  bothSides,
  type Cost,
  type FunctionChange,
  type Pair,
  rowsByInstruction,
  SIDES,
  type SideName,
  type Sides,
} from '../../model/comparison.ts';
import type { Finding } from '../../model/finding.ts';
import type { Instruction } from '../../model/instruction.ts';
import { compareCosts, type Whole } from '../costs.ts';

/** One notable function of a pair, with what each side's own report finds in it. */
export interface Subject {
  pair: Pair;
  change: FunctionChange;
  findings: Sides<Finding[]>;
  wholes: Sides<Whole>;
}

export interface Cause {
  kind: string;
  message: string;
  /** The function that `rows` belong to, where that is not the subject. */
  change?: FunctionChange;
  /** Rows of the diff; a report marks the first. */
  rows: number[];
  /** Of the code that the cause acts on. */
  cost: Cost;
  data?: Finding['data'];
}

export type Rule = (subject: Subject) => Cause[];

export function instructionsOf(change: FunctionChange, side: SideName): readonly Instruction[] {
  return change[side]?.listing?.instructions ?? [];
}

/** The rows of the diff that hold some of a side's instructions. */
export function rowsHolding(change: FunctionChange, side: SideName, instructions: readonly number[]): number[] {
  const rowOf = rowsByInstruction(change.rows, side);
  return instructions.map((index) => rowOf[index]!);
}

export function costOfParts(parts: readonly { cost: Cost }[], wholes: Sides<Whole>): Cost {
  const sumOf = (side: SideName): number | null =>
    parts.reduce<number | null>((sum, { cost }) => addKnown(sum, cost[side]), null);
  return compareCosts(
    bothSides((side) => sumOf(side) ?? undefined),
    wholes,
  );
}

/**
 * What the loops around some rows cost on both sides, or else the whole function. The rows' own samples would not do:
 * a sample lands after the instruction that caused it.
 */
export function costAround({ change, wholes }: Subject, rows: readonly number[]): Cost {
  const around = new Set(rows);
  // The second pass finds the other side's loop, through the rows that the first one's shares with it.
  for (const side of [...SIDES, ...SIDES]) {
    const flow = controlFlowOf(instructionsOf(change, side));
    const loops = new Set([...around].map((row) => loopAt(flow, change.rows[row]![side] ?? -1)));
    const inside = [...loops].flatMap((loop) => (loop ? rowsBetween(loop) : []));
    for (const row of rowsHolding(change, side, inside)) around.add(row);
  }
  const parts = [...around].map((row) => change.rows[row]!);
  const onBothSides = SIDES.every((side) => parts.some(({ cost }) => cost[side]));
  return around.size > rows.length && onBothSides ? costOfParts(parts, wholes) : change.cost;
}
