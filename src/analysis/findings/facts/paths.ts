// Short walks through a listing. Each is bounded, so that asking at every row stays linear.
import { assignmentOf, effectsOf, isCompare, isMove, isPadding, isPcRelative, memoryOf } from '../../../isa/facts.ts';
import type { Instruction } from '../../../model/instruction.ts';
import type { Arch } from '../../../model/operation.ts';

const LONGEST_WALK = 32;
const MOST_COPIES = 3;
const NEVER_RETURNS = /throw|abort|panic|deopt|uncommon.?trap|RngChk|_fail(ed)?\b/i;

/** The row after this one, unless the source left it out. */
export function nextRow(instructions: readonly Instruction[], row: number): number | null {
  return instructions[row + 1]?.gapBefore === false ? row + 1 : null;
}

/** The rows that run from `start` on, through jumps; it ends at the first branch unless `pastBranches`. */
export function rowsFrom(instructions: readonly Instruction[], start: number | null, pastBranches = false): number[] {
  const rows: number[] = [];
  for (let row = start; row !== null && rows.length < LONGEST_WALK; ) {
    rows.push(row);
    const { flow, targetIndex }: Instruction = instructions[row]!;
    if (flow === 'return' || flow === 'trap' || (flow === 'branch' && !pastBranches)) break;
    row = flow === 'jump' ? targetIndex : nextRow(instructions, row);
  }
  return rows;
}

/** The rows above `row` that fall through to it, nearest first. */
export function rowsBefore(instructions: readonly Instruction[], row: number): number[] {
  const rows: number[] = [];
  for (let at = row - 1; at >= 0 && rows.length < LONGEST_WALK && !instructions[at + 1]!.gapBefore; at--) {
    if (['jump', 'return', 'trap'].includes(instructions[at]!.flow)) break;
    rows.push(at);
  }
  return rows;
}

/** The nearest row above that writes the register. */
export function writerOf(arch: Arch, instructions: readonly Instruction[], row: number, family: string): number | null {
  return rowsBefore(instructions, row).find((at) => effectsOf(arch, instructions[at]!).writes.includes(family)) ?? null;
}

/** The row that puts a constant or a fixed address in the register, if that is what it holds at `row`. */
export function constantRowOf(
  arch: Arch,
  instructions: readonly Instruction[],
  row: number,
  family: string,
  copies = MOST_COPIES,
): number | null {
  const writer = writerOf(arch, instructions, row, family);
  if (writer === null) return null;
  const instruction = instructions[writer]!;
  const set = assignmentOf(arch, instruction);
  const memory = memoryOf(instruction);
  if (instruction.mnemonic === 'movk' || (set && !set.from) || (set && memory && isPcRelative(memory))) return writer;
  if (!set?.from || set.loaded || copies === 0) return null;
  return constantRowOf(arch, instructions, writer, set.from.family, copies - 1);
}

/** The comparison that decides a branch. */
export function compareOf(arch: Arch, instructions: readonly Instruction[], branch: number): number | null {
  const keepsFlags = (instruction: Instruction): boolean =>
    isMove(arch, instruction) || isPadding(instruction) || instruction.mnemonic === 'lea';
  const row = rowsBefore(instructions, branch).find((at) => !keepsFlags(instructions[at]!));
  return row !== undefined && isCompare(arch, instructions[row]!) ? row : null;
}

/** Where the code from `start` on throws, aborts or deoptimizes; null if it may do anything else. */
export function failureFrom(instructions: readonly Instruction[], start: number): number | null {
  const failure = rowsFrom(instructions, start).find((row) => ['call', 'trap'].includes(instructions[row]!.flow));
  if (failure === undefined) return null;
  const { flow, marks, target } = instructions[failure]!;
  if (flow === 'trap' || marks.includes('uncommon-trap') || NEVER_RETURNS.test(target ?? '')) return failure;
  const next = instructions[failure + 1];
  // V8 ends a function with a row of calls, one for each reason to deoptimize.
  const isExit = failure === start && (!next || instructions.slice(failure, failure + 3).every(isExitRow));
  return isExit || (next?.flow === 'trap' && !next.gapBefore) ? failure : null;
}

function isExitRow(instruction: Instruction): boolean {
  return instruction.flow === 'call' || instruction.flow === 'trap' || isPadding(instruction);
}
