import { conditionOf, effectsOf, isIndirect, isMove, sumOf } from '../../../isa/facts.ts';
import type { Instruction } from '../../../model/instruction.ts';
import type { Arch } from '../../../model/operation.ts';
import { compareOf, failureFrom, nextRow, rowsFrom } from './paths.ts';

export interface BoundsCheck {
  compare: number;
  branch: number;
}

const RANGE_FAILURE = /RngChk|IndexOutOfRange|ArgumentOutOfRange|range_check|bounds_check|out_of_range|_index_/i;

/** Whether the register goes into the address of an access on the way on, other than that of a `switch`'s table. */
function isUsedAsIndex(arch: Arch, instructions: readonly Instruction[], start: number, family: string): boolean {
  const ahead = rowsFrom(instructions, start).map((row) => instructions[row]!);
  if (ahead.some((instruction) => instruction.flow === 'jump' && isIndirect(instruction))) return false;
  const derived = new Set([family]);
  return rowsFrom(instructions, start, true).some((row) => {
    const instruction = instructions[row]!;
    const { reads, writes, load, store } = effectsOf(arch, instruction);
    const access = load ?? store;
    if (derived.has(access?.index?.family ?? '')) return true;
    // As a base, only a sum counts: a pointer that is itself compared is the end of a buffer, not an index.
    if (access?.base && access.base.family !== family && derived.has(access.base.family)) return true;
    const passesOn = !access && (sumOf(arch, instruction) || isMove(arch, instruction));
    const isDerived = passesOn && reads.some((read) => derived.has(read));
    for (const written of writes) derived[isDerived ? 'add' : 'delete'](written);
    return false;
  });
}

/** The names of the index's register: a compiler may compare one copy and use another, which it widened before. */
function copiesOf(arch: Arch, instructions: readonly Instruction[], compare: number, family: string): string[] {
  const earlier = instructions.slice(Math.max(0, compare - 4), compare).map((row) => sumOf(arch, row));
  const copies = earlier.filter((sum) => sum?.terms.length === 1 && sum.terms[0]![0] === family && sum.amount === 0);
  return [family, ...copies.map((sum) => sum!.to)];
}

/**
 * A bounds check compares without sign, fails where the index is too high, and goes on to use the index. A check of a
 * constant index is known by failing in the same place as another, or by the name of what it then calls.
 */
export function boundsChecksOf(arch: Arch, instructions: readonly Instruction[]): BoundsCheck[] {
  const candidates: (BoundsCheck & { failure: number | null; sure: boolean })[] = [];
  instructions.forEach((instruction, branch) => {
    const condition = conditionOf(arch, instruction);
    if (condition !== 'above' && condition !== 'below') return;
    const compare = compareOf(arch, instructions, branch);
    if (compare === null || instructions[compare]!.mnemonic !== 'cmp') return;
    const [taken, next] = [instruction.targetIndex, nextRow(instructions, branch)];
    const whenTaken = taken === null ? null : failureFrom(instructions, taken);
    const otherwise = next === null ? null : failureFrom(instructions, next);
    // A branch out of the listing goes to code that is cold enough to have been moved away or left out.
    const failsWhenTaken = taken === null || whenTaken !== null;
    const [failure, onward] = failsWhenTaken ? [whenTaken, next] : [otherwise, taken];
    if (onward === null || (!failsWhenTaken && failure === null)) return;

    const index = instructions[compare]!.operands[(condition === 'above') === failsWhenTaken ? 0 : 1];
    const copies = index?.kind === 'register' ? copiesOf(arch, instructions, compare, index.register.family) : [];
    const sure =
      RANGE_FAILURE.test(instructions[failure ?? branch]!.target ?? '') ||
      copies.some((family) => isUsedAsIndex(arch, instructions, onward, family));
    candidates.push({ compare, branch, failure, sure });
  });
  const failures = new Set(candidates.filter(({ sure }) => sure).map(({ failure }) => failure));
  return candidates
    .filter(({ sure, failure }) => sure || (failure !== null && failures.has(failure)))
    .map(({ compare, branch }) => ({ compare, branch }));
}
