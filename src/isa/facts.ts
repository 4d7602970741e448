// What analysis and comparison may ask of an operation, so that they never match on its text.
import type { Arch, MemoryOperand, Operation } from '../model/operation.ts';
import type { Assignment, Condition, Effects, Semantics, Sum } from './architecture.ts';
import { arm64Semantics } from './arm64/semantics.ts';
import { x64Semantics } from './x64/semantics.ts';

export type { Assignment, Condition, Effects, Sum } from './architecture.ts';

const SEMANTICS: Record<Arch, Semantics> = { x64: x64Semantics, arm64: arm64Semantics };

export function isArch(arch: string | null): arch is Arch {
  return arch === 'x64' || arch === 'arm64';
}

/** The registers and memory that it reads and writes. A call writes the general registers that a callee may. */
export function effectsOf(arch: Arch, operation: Operation): Effects {
  return SEMANTICS[arch].effects(operation);
}

/** Null unless it sets a general register from a constant, from one other register, or from a pointer-like load. */
export function assignmentOf(arch: Arch, operation: Operation): Assignment | null {
  return SEMANTICS[arch].assignment(operation);
}

/** Null unless it computes a general register by adding constant multiples of others. */
export function sumOf(arch: Arch, operation: Operation): Sum | null {
  const set = assignmentOf(arch, operation);
  if (!set) return SEMANTICS[arch].sum(operation);
  return set.loaded
    ? null
    : { to: set.to.family, terms: set.from ? [[set.from.family, set.scale]] : [], amount: set.amount };
}

/** The register that it moves by a constant: `inc r8d`, `lea rax, [rax+8]`, `ldr q0, [x1], #16`. */
export function stepOf(arch: Arch, operation: Operation): { family: string; amount: number } | null {
  const memory = memoryOf(operation);
  if (memory?.writeback) return memory.index ? null : { family: memory.base!.family, amount: memory.displacement };
  const set = assignmentOf(arch, operation);
  return set && !set.loaded && set.scale === 1 && set.from?.family === set.to.family
    ? { family: set.to.family, amount: set.amount }
    : null;
}

/** What a conditional branch tests; null for any other instruction. */
export function conditionOf(arch: Arch, operation: Operation): Condition | null {
  return SEMANTICS[arch].condition(operation);
}

export function memoryOf(operation: Operation): MemoryOperand | null {
  return operation.operands.find((operand) => operand.kind === 'memory') ?? null;
}

/** A nop of any length. */
export function isPadding(operation: Operation): boolean {
  return operation.mnemonic === 'nop';
}

/** A call or jump through a register or memory. See `Instruction.fixedTarget` for whether its target can vary. */
export function isIndirect({ flow, operands }: Operation): boolean {
  return (flow === 'call' || flow === 'jump') && operands[0]?.kind !== 'address';
}

/** Its displacement depends on where the code was placed. */
export function isPcRelative(memory: MemoryOperand): boolean {
  return memory.base?.family === 'rip';
}

/** Whether the operand is a slot of the frame. Compilers that keep no frame pointer use that register for data. */
export function isStackSlot(arch: Arch, { base, index }: MemoryOperand, hasFramePointer: boolean): boolean {
  const { stackPointer, framePointer } = SEMANTICS[arch];
  return !index && (base?.family === stackPointer || (hasFramePointer && base?.family === framePointer));
}

/** `mov rbp, rsp`, `lea rbp, [rsp+0x20]` or `mov x29, sp`. */
export function setsFramePointer(arch: Arch, operation: Operation): boolean {
  const set = assignmentOf(arch, operation);
  return (
    set?.to.family === SEMANTICS[arch].framePointer && set.from?.family === SEMANTICS[arch].stackPointer && !set.loaded
  );
}

export function isCompare(arch: Arch, operation: Operation): boolean {
  return SEMANTICS[arch].isCompare(operation);
}

export function isAtomic(arch: Arch, operation: Operation): boolean {
  return SEMANTICS[arch].isAtomic(operation);
}

export function isDivide(arch: Arch, operation: Operation): boolean {
  return SEMANTICS[arch].isDivide(operation);
}

/** A copy, load or store that computes nothing. */
export function isMove(arch: Arch, operation: Operation): boolean {
  return SEMANTICS[arch].isMove(operation);
}
