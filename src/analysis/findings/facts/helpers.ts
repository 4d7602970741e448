// The functions that runtimes call on the program's behalf.
import { conditionOf, type Effects, effectsOf, isArch, sumOf } from '../../../isa/facts.ts';
import type { Instruction } from '../../../model/instruction.ts';
import type { Arch, MemoryOperand } from '../../../model/operation.ts';
import type { Func, Profile } from '../../../model/profile.ts';
import { HOT_FUNCTION_PERCENT } from '../../regions.ts';
import { nextRow, rowsBefore, rowsFrom } from './paths.ts';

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

function isSameCell(a: MemoryOperand | null, b: MemoryOperand | null): boolean {
  return !!a && !!b && a.bytes === 8 && a.base === b.base && !a.index && !b.index && a.displacement === b.displacement;
}

/**
 * The rows of the bump allocation that this branch belongs to. It loads a pointer from a cell, adds to it, checks it
 * against a limit without sign, stores it back, and fills in the object. The first row is the load.
 */
export function bumpAllocationAt(arch: Arch, instructions: readonly Instruction[], branch: number): number[] | null {
  const condition = conditionOf(arch, instructions[branch]!);
  if (condition !== 'above' && condition !== 'below') return null;
  const upTo = (rows: number[], ends: (row: number) => unknown): number[] =>
    rows.slice(0, (rows.findIndex(ends) + 1 || rows.length + 1) - 1);
  const leaves = (row: number): boolean => instructions[row]!.flow !== 'next';
  const effects = (row: number): Effects => effectsOf(arch, instructions[row]!);
  const before = upTo(rowsBefore(instructions, branch), leaves);
  for (const start of [nextRow(instructions, branch), instructions[branch]!.targetIndex]) {
    const after = upTo(rowsFrom(instructions, start), (row) => leaves(row) || effects(row).load);
    const cells = after.map((row) => effects(row).store).filter((store) => store !== null);
    const load = before.findIndex((row) => cells.some((cell) => isSameCell(cell, effects(row).load)));
    const rows = [...before.slice(0, load + 1).reverse(), branch, ...after];
    if (load >= 0 && rows.some((row) => sumOf(arch, instructions[row]!))) return rows;
  }
  return null;
}

/** .NET ships without symbols. Where its allocation helpers got no name, they are known by their short code. */
const LONGEST_HELPER_BYTES = 256;

function isAllocator({ arch }: Profile, func: Func): boolean {
  if (func.percents[0] === 0 || (func.tier !== null && func.role === 'user')) return false;
  if (isAllocatorName(func.name)) return true;
  const worthDecoding = (func.percents[0] ?? 100) >= HOT_FUNCTION_PERCENT / 10;
  if (!/^libcoreclr\.so\+/.test(func.name) || !worthDecoding || (func.size ?? 0) > LONGEST_HELPER_BYTES) return false;
  const instructions = func.listing?.instructions ?? [];
  return isArch(arch) && instructions.some((_, row) => bumpAllocationAt(arch, instructions, row));
}

const known = new WeakMap<Profile, Set<Func>>();

export function allocatorsOf(profile: Profile): ReadonlySet<Func> {
  if (!known.has(profile)) known.set(profile, new Set(profile.functions.filter((func) => isAllocator(profile, func))));
  return known.get(profile)!;
}
