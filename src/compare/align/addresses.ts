// Finds the numbers in a listing that are addresses, and so differ from run to run of the same code.
import { assignmentOf, effectsOf, isIndirect, isPcRelative, memoryOf } from '../../isa/facts.ts';
import { insertBits } from '../../isa/values.ts';
import type { Instruction } from '../../model/instruction.ts';
import type { Arch, MemoryOperand } from '../../model/operation.ts';

/** Sets of rows. */
export interface Addresses {
  immediates: Set<number>;
  displacements: Set<number>;
  /** Each `movk` of an address. How many there are depends on which of its bits are zero. */
  continuations: Set<number>;
}

/** A constant in a register, with the rows that put it there. */
interface Constant {
  value: number;
  rows: number[];
  /** From arm64's `adrp`: the rest of the address is in the instruction that uses it. */
  isPage: boolean;
}

/** Linux loads nothing below this. */
const LOWEST_ADDRESS = 0x400000;
/** Where HotSpot puts its classes unless it chooses a place at random. */
const HOTSPOT_CLASS_BASE = 0x800000000;
/** On x64, V8 gives the address of a runtime function as its distance from this register, which it never writes. */
const V8_ROOT = 'r13';

/** Numbers that people choose, and V8's small integers, which lie in the upper half of a word. */
function isRound(value: number): boolean {
  return value % (value < 2 ** 32 ? 1e6 : 1e9) === 0 || value % 2 ** 32 === 0 || (value + 1) % 2 ** 24 === 0;
}

/** Programs have few constants of 33 to 48 bits. Below 40 bits, only aligned and tagged pointers are assumed. */
function isWideAddress(value: number): boolean {
  if (value === HOTSPOT_CLASS_BASE) return true;
  return value >= 2 ** 32 && value < 2 ** 48 && !isRound(value) && (value >= 2 ** 40 || value % 8 <= 1);
}

function hasAddressDisplacement({ mnemonic }: Instruction, memory: MemoryOperand, hasRoot: () => boolean): boolean {
  if (isPcRelative(memory)) return true;
  if (Math.abs(memory.displacement) < LOWEST_ADDRESS) return false;
  // `lea` on a register is arithmetic.
  if (mnemonic !== 'lea') return true;
  return memory.index === null && (memory.base === null || (memory.base.family === V8_ROOT && hasRoot()));
}

export function addressesIn(arch: Arch, instructions: readonly Instruction[]): Addresses {
  const found: Addresses = { immediates: new Set(), displacements: new Set(), continuations: new Set() };
  const { constants, followed } = traceConstants(arch, instructions, found);
  const isMarked = (row: number): boolean => instructions[row]!.marks.includes('embedded-pointer');
  let rooted: boolean | undefined;
  const hasRoot = (): boolean => (rooted ??= !instructions.some((it) => effectsOf(arch, it).writes.includes(V8_ROOT)));

  for (const { value, rows } of constants) {
    if (!isWideAddress(value) && !followed.has(value) && !rows.some(isMarked)) continue;
    found.immediates.add(rows[0]!);
    for (const row of rows.slice(1)) found.continuations.add(row);
  }
  instructions.forEach((instruction, row) => {
    const memory = memoryOf(instruction);
    if (memory && hasAddressDisplacement(instruction, memory, hasRoot)) found.displacements.add(row);
    const isCopy = instruction.operands.some((it) => it.kind === 'immediate' && followed.has(Number(it.value)));
    if (isCopy || isMarked(row)) found.immediates.add(row);
  });
  return found;
}

/**
 * Follows constants through registers in the listing's order. One that is read through or called is an address however
 * short it is, as the data of a typed array is in V8. Adds the low parts of arm64 pages to `found`.
 */
function traceConstants(
  arch: Arch,
  instructions: readonly Instruction[],
  found: Addresses,
): { constants: Constant[]; followed: Set<number> } {
  const constants: Constant[] = [];
  const followed = new Set<number>();
  const held = new Map<string | undefined, Constant>();
  const follow = (family: string | undefined): void => {
    const value = held.get(family)?.value ?? 0;
    if (value >= LOWEST_ADDRESS && !isRound(value)) followed.add(value);
  };

  instructions.forEach((instruction, row) => {
    const { mnemonic, operands } = instruction;
    const set = assignmentOf(arch, instruction);
    const isConstant = set && !set.from && !set.loaded;
    if (held.size === 0 && !isConstant) return;
    const { reads, writes, load, store } = effectsOf(arch, instruction);
    const memory = load ?? store;
    if (held.get(memory?.base?.family)?.isPage) found.displacements.add(row);
    follow(memory?.base?.family);
    if (memory?.scale === 1) follow(memory.index?.family);
    if (isIndirect(instruction) && !memory) follow(reads[0]);

    const source = reads.map((family) => held.get(family)).find((constant) => constant !== undefined);
    let result: Constant | undefined;
    if (mnemonic === 'movk' && source) {
      source.rows.push(row);
      source.value = insertBits(source.value, instruction);
      result = source;
    } else if (isConstant) {
      result = { value: set.amount, rows: [row], isPage: mnemonic === 'adrp' };
      constants.push(result);
    } else if (source?.isPage) {
      if (mnemonic === 'add' && operands[2]?.kind === 'immediate') found.immediates.add(row);
    } else if (!load && (set || mnemonic === 'add' || mnemonic === 'lea')) {
      // A pointer plus an offset still leads to the same object.
      result = source && { ...source, rows: [] };
    }
    for (const family of writes) held.delete(family);
    if (result) held.set(writes[0] ?? '', result);
  });
  return { constants, followed };
}
