// The functions that runtimes call on the program's behalf.
import { conditionOf, effectsOf, isArch, isMove, sumOf } from '../../../isa/facts.ts';
import type { Instruction } from '../../../model/instruction.ts';
import type { Arch } from '../../../model/operation.ts';
import type { Func, Profile } from '../../../model/profile.ts';
import { HOT_FUNCTION_PERCENT } from '../../regions.ts';
import { rowsBefore } from './paths.ts';

const ALLOCATORS = [
  /^(Rhp?New|RhpGcAlloc|RhAllocateNew|JIT_(New|Box|TrialAlloc)|CORINFO_HELP_(NEW|BOX)|Allocate(Object|SzArray|String))/,
  /^((WKS|SVR)::(GCHeap::Alloc|gc_heap::(try_)?allocate_more_space))\b/,
  /^(OptoRuntime::new_|(Mem|Obj|ObjArray)Allocator::|(C[12] Runtime |_|fast_)?(new_instance|new_(\w+_)?array|multianewarray))/,
  /^(Builtins_)?(Allocate(Regular)?In(Young|Old)Generation|FastNew(Object|Closure|FunctionContext))/,
  /^(__libc_|_int_|je_|tc_|mi_|__rust_|__rdl_)?((m|c|re|de)?alloc|c?free)(@.*)?$|^operator (new|delete)\b/,
];

/** They find the target of a virtual, interface or unknown call. */
export const DISPATCHER =
  /\b[iv]table stub|^(interface (lookup|dispatch|resolve)|virtual call) stub|^(Builtins_)?Call(Function)?_Receiver/i;

export function isAllocatorName(name: string | null): boolean {
  return name !== null && ALLOCATORS.some((pattern) => pattern.test(name));
}

/**
 * The rows of a bump allocation that ends at `row`: it loads a pointer from a cell, adds to it, checks it against a
 * limit without sign, and stores it back.
 */
export function bumpAllocationAt(arch: Arch, instructions: readonly Instruction[], row: number): number[] | null {
  const cell = isMove(arch, instructions[row]!) ? effectsOf(arch, instructions[row]!).store : null;
  if (!cell?.base || cell.index || cell.bytes !== 8) return null;
  const before = rowsBefore(instructions, row);
  const start = before.findIndex((at) => {
    const { load } = effectsOf(arch, instructions[at]!);
    return load?.base === cell.base && !load.index && load.displacement === cell.displacement;
  });
  const rows = before.slice(0, start + 1).reverse();
  const between = rows.map((at) => instructions[at]!);
  const checked = between.some((instruction) => ['above', 'below'].includes(conditionOf(arch, instruction) ?? ''));
  const added = between.some((instruction) => sumOf(arch, instruction));
  return checked && added && between.every(({ flow }) => flow !== 'call') ? [...rows, row] : null;
}

/** .NET ships without symbols. Where its allocation helpers got no name, they are known by their short code. */
const LONGEST_HELPER_BYTES = 256;

export function isAllocator({ arch }: Profile, func: Func): boolean {
  if (func.tier !== null && func.role === 'user') return false;
  if (isAllocatorName(func.name)) return true;
  const worthDecoding = (func.percents[0] ?? 100) >= HOT_FUNCTION_PERCENT / 10;
  if (!/^libcoreclr\.so\+/.test(func.name) || !worthDecoding || (func.size ?? 0) > LONGEST_HELPER_BYTES) return false;
  const instructions = func.listing?.instructions ?? [];
  return isArch(arch) && instructions.some((_, row) => bumpAllocationAt(arch, instructions, row));
}
