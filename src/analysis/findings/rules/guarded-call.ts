import { conditionOf, effectsOf, isMove, memoryOf } from '../../../isa/facts.ts';
import type { Operand } from '../../../model/operation.ts';
import { dispatchOf } from '../facts/calls.ts';
import { compareOf, constantRowOf, failureFrom, nextRow, rowsFrom, writerOf } from '../facts/paths.ts';
import { atRows, type Rule, type Subject, withSkid } from '../rule.ts';

/** Types and code lie above this address, and the numbers that programs compare with seldom do. */
const LOWEST_POINTER = 2n ** 32n;

function isPointerConstant({ arch, instructions }: Subject, compare: number, operand: Operand): boolean {
  const row =
    operand.kind === 'register' ? constantRowOf(arch, instructions, compare, operand.register.family) : compare;
  if (row === null || operand.kind === 'memory') return false;
  const instruction = instructions[row]!;
  const [, source, shift] = instruction.operands;
  if (instruction.marks.includes('embedded-pointer')) return true;
  if (instruction.mnemonic === 'movk') return shift?.kind === 'modifier' && shift.text === 'lsl #32';
  return source?.kind === 'immediate' ? source.value >= LOWEST_POINTER : row !== compare && source?.kind !== 'register';
}

/** The row that reads the operand from an object. */
function loadOf({ arch, instructions }: Subject, compare: number, operand: Operand): number | null {
  if (operand.kind === 'memory') return compare;
  const row = operand.kind === 'register' ? writerOf(arch, instructions, compare, operand.register.family) : null;
  const loads = row !== null && isMove(arch, instructions[row]!) && effectsOf(arch, instructions[row]!).load;
  return loads && !memoryOf(instructions[row]!)!.index ? row : null;
}

/** The load, comparison and branch of a guard, and the call that it falls back on. */
function guardAt(subject: Subject, branch: number): { rows: number[]; fallback: number } | null {
  const { arch, instructions } = subject;
  const condition = conditionOf(arch, instructions[branch]!);
  const compare = condition === 'equal' || condition === 'unequal' ? compareOf(arch, instructions, branch) : null;
  const [left, right] = compare === null ? [] : instructions[compare]!.operands;
  if (compare === null || !left || !right) return null;
  const [constant, tested] = isPointerConstant(subject, compare, right) ? [right, left] : [left, right];
  const load = isPointerConstant(subject, compare, constant) ? loadOf(subject, compare, tested) : null;
  const mismatch = condition === 'unequal' ? instructions[branch]!.targetIndex : nextRow(instructions, branch);
  if (load === null || mismatch === null || failureFrom(instructions, mismatch) !== null) return null;
  const fallback = rowsFrom(instructions, mismatch).find(
    (row) => instructions[row]!.flow === 'call' || dispatchOf(subject, row),
  );
  return fallback !== undefined && dispatchOf(subject, fallback) ? { rows: [compare, load, branch], fallback } : null;
}

export const guardedCall: Rule = {
  kind: 'guarded-call',
  inCode: (subject) =>
    [...subject.hotPath].flatMap((branch) => {
      const guard = guardAt(subject, branch);
      if (!guard) return [];
      const fails = subject.hotPath.has(guard.fallback);
      const message = fails
        ? 'The compiler guessed the callee and guards the guess, but the guard often fails; sort the receivers by type, or give each type its own call site.'
        : 'The compiler guessed the callee and guards the guess, and the fallback call is cold; a sealed type or a direct call would remove the guard.';
      const rows = [...withSkid(subject, guard.rows), guard.fallback];
      return atRows(subject, rows, message, { fallback: fails ? 'hot' : 'cold' });
    }),
};
