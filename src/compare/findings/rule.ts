import { controlFlowOf, loopAt, ownRowsOf } from '../../analysis/control-flow.ts';
import type { Loop } from '../../analysis/loops.ts';
import {
  type Cost,
  type FunctionChange,
  type LoopChange,
  type Pair,
  rowsByInstruction,
  type SideName,
  type Sides,
} from '../../model/comparison.ts';
import type { Finding } from '../../model/finding.ts';
import type { Instruction } from '../../model/instruction.ts';
import type { Whole } from '../costs.ts';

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

/** The innermost sampled loop that holds an instruction. */
export function loopHolding(change: FunctionChange, side: SideName, instruction: number): LoopChange | undefined {
  const loop = loopAt(controlFlowOf(instructionsOf(change, side)), instruction);
  return change.loops.find((it) => it[side] && loopOn(change, side, it) === loop);
}

export function loopOn(change: FunctionChange, side: SideName, loop: LoopChange): Loop {
  return controlFlowOf(instructionsOf(change, side)).loops[loop[side]!.index]!;
}

/** The rows of a loop's own instructions, on one side. */
export function rowsOfLoop(change: FunctionChange, side: SideName, loop: LoopChange): number[] {
  return rowsHolding(change, side, ownRowsOf(controlFlowOf(instructionsOf(change, side)), loopOn(change, side, loop)));
}
