// Follows a register back through its basic block, to the constant or the cell that it came from.
import type { Address } from '../model/address.ts';
import type { Arch, MemoryOperand, Operation } from '../model/operation.ts';
import { shiftAmount } from './arm64/parse.ts';
import { assignmentOf, effectsOf } from './facts.ts';

/** Compilers build an address right before they use it, with at most the arguments in between. */
export const MAX_LOOK_BACK = 16;

/** The instruction `distance` before the one in question, which is 0; null beyond the start of its block. */
export type LookBack = (distance: number) => { operation: Operation; next: Address } | null;

/** An address, or the pointer stored there. The address is NaN where text shows that it is fixed, but not what it is. */
export interface Value {
  address: Address;
  loaded: boolean;
}

/** Replaces 16 bits, as arm64's `movk` does. */
export function insertBits(address: Address, { operands }: Operation): Address {
  const bits = operands[1];
  if (bits?.kind !== 'immediate' || Number.isNaN(address)) return Number.NaN;
  const shift = BigInt(shiftAmount(operands[2]));
  return Number(BigInt.asIntN(64, (BigInt(address) & ~(0xffffn << shift)) | (bits.value << shift)));
}

/** What the register holds just before the instruction at `distance`. */
function registerValue(arch: Arch, family: string, lookBack: LookBack, distance = 0): Value | null {
  if (family === 'rip') return { address: lookBack(distance)!.next, loaded: false };
  for (let at = distance + 1; at <= MAX_LOOK_BACK; at++) {
    const operation = lookBack(at)?.operation;
    if (!operation) return null;
    if (!effectsOf(arch, operation).writes.includes(family)) continue;
    if (operation.mnemonic === 'movk') {
      const before = registerValue(arch, family, lookBack, at);
      return before && !before.loaded ? { address: insertBits(before.address, operation), loaded: false } : null;
    }
    const set = assignmentOf(arch, operation);
    if (!set) return null;
    if (!set.from) return { address: set.amount, loaded: set.loaded };
    const from = registerValue(arch, set.from.family, lookBack, at);
    if (from?.loaded) return !set.loaded && set.scale === 1 && set.amount === 0 ? from : null;
    return from && { address: from.address * set.scale + set.amount, loaded: set.loaded };
  }
  return null;
}

/** The address of the instruction's memory operand, where that is fixed. */
export function fixedAddress(arch: Arch, memory: MemoryOperand, lookBack: LookBack): Address | null {
  if (memory.index || memory.segment) return null;
  if (!memory.base) return memory.displacement;
  const base = registerValue(arch, memory.base.family, lookBack);
  return base && !base.loaded ? base.address + memory.displacement : null;
}

/** Where an indirect call or jump goes, if it always goes to one place or through one cell. */
export function fixedDestination(arch: Arch, lookBack: LookBack): Value | null {
  const [operand] = lookBack(0)!.operation.operands;
  if (operand?.kind === 'register') return registerValue(arch, operand.register.family, lookBack);
  const address = operand?.kind === 'memory' ? fixedAddress(arch, operand, lookBack) : null;
  return address === null ? null : { address, loaded: true };
}
