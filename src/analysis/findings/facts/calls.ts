import { effectsOf, isIndirect, isMove, memoryOf } from '../../../isa/facts.ts';
import type { MemoryOperand } from '../../../model/operation.ts';
import type { Subject } from '../rule.ts';
import { DISPATCH_CELL_REGISTER, vmRegisterOf } from './conventions.ts';
import { DISPATCHER } from './helpers.ts';
import { constantRowOf, writerOf } from './paths.ts';

/** `interface` goes through a dispatch stub or an inline cache; `pointer` through a vtable, delegate or callback. */
export type Dispatch = 'interface' | 'virtual' | 'pointer';

/** How the call at `row` finds its callee, or null if it always has the same one. */
export function dispatchOf({ arch, func, compiler, instructions }: Subject, row: number): Dispatch | null {
  const call = instructions[row]!;
  const [operand] = call.operands;
  // A jump through a register or a table is as likely a `switch` as a tail call.
  if (call.flow !== 'call' && !(call.flow === 'jump' && operand?.kind === 'memory' && !operand.index)) return null;
  if (call.marks.includes('virtual-call'))
    return call.bytecode?.startsWith('invokeinterface') ? 'interface' : 'virtual';
  if (DISPATCHER.test(call.target ?? '')) {
    if (compiler === 'v8') return 'pointer';
    return /interface|itable/i.test(call.target!) ? 'interface' : 'virtual';
  }
  // V8 calls even a function that it knows by way of that function's code field.
  if (!isIndirect(call) || (compiler === 'v8' && !func.tier!.startsWith('wasm'))) return null;

  let cell: MemoryOperand | null = memoryOf(call);
  let at = row;
  if (operand?.kind === 'register') {
    if (constantRowOf(arch, instructions, row, operand.register.family) !== null) return null;
    at = writerOf(arch, instructions, row, operand.register.family) ?? row;
    cell = isMove(arch, instructions[at]!) ? effectsOf(arch, instructions[at]!).load : null;
  }
  const base = cell?.base?.family;
  // Precompiled arm64 code makes all of its calls through that register.
  const dispatches = compiler === 'dotnet' && !(arch === 'arm64' && func.tier === 'ReadyToRun');
  if (dispatches && base === DISPATCH_CELL_REGISTER[arch] && cell!.displacement === 0) return 'interface';
  if (call.fixedTarget || base === vmRegisterOf(compiler, arch)) return null;
  return base && !cell!.index && constantRowOf(arch, instructions, at, base) !== null ? null : 'pointer';
}
