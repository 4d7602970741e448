import type { Instruction, Share } from '../model/instruction.ts';

/** What some rows take together. Null where the source does not say. */
export interface Cost extends Share {
  nsPerOp: number | null;
}

export function costOf(instructions: readonly Instruction[], rows: Iterable<number>, event = 0): Cost {
  const cost: Cost = { ofFunction: null, ofTotal: null, nsPerOp: null };
  for (const row of rows) {
    const { shares, nsPerOp } = instructions[row]!;
    cost.ofFunction = addKnown(cost.ofFunction, shares[event]?.ofFunction);
    cost.ofTotal = addKnown(cost.ofTotal, shares[event]?.ofTotal);
    cost.nsPerOp = addKnown(cost.nsPerOp, nsPerOp);
  }
  return cost;
}

/** A sum that stays null until one of its parts is known. */
export function addKnown(sum: number | null, part: number | null | undefined): number | null {
  return part === null || part === undefined ? sum : (sum ?? 0) + part;
}

/** A row's share of the whole profile, or of its function where that is all that is known. */
export function weightOf(instruction: Instruction, event = 0): number {
  const share = instruction.shares[event];
  return share?.ofTotal ?? share?.ofFunction ?? 0;
}

/** Each row's percentage of the samples in its listing. */
export function localPercents(instructions: readonly Instruction[], event = 0): number[] {
  const weights = instructions.map((instruction) => weightOf(instruction, event));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => (total > 0 ? (100 * weight) / total : 0));
}

/** True where the source does not say what part of the run the function took. */
export function hasOnlyLocalShares(instructions: readonly Instruction[]): boolean {
  return instructions.every(({ shares }) => (shares[0]?.ofTotal ?? null) === null);
}
