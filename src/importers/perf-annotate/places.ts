import { isIndirect } from '../../isa/index.ts';
import type { Address } from '../../model/address.ts';
import type { Instruction } from '../../model/instruction.ts';
import { aim, type Destination, splitComment } from '../shared/assembly.ts';
import { identityOf } from '../shared/identity.ts';
import type { Row } from './rows.ts';

/** An instruction with the row that it came from. */
export interface Entry {
  row: Row;
  instruction: Instruction;
  destination: Destination | null;
}

/** An excerpt's function, as a jump that stays inside it names it: `jne 1b650 <sum+0x80>`. */
export function functionInJumps(entries: readonly Entry[]): { symbol: string; address: Address } | null {
  const labels = new Set(entries.map(({ row }) => row.label));
  for (const { instruction, destination } of entries) {
    if (
      instruction.flow !== 'call' &&
      destination?.symbol &&
      destination.number !== null &&
      labels.has(destination.number)
    )
      return { symbol: destination.symbol, address: destination.number - destination.offset };
  }
  return null;
}

/** `--stdio2` labels only the destinations of jumps. The other offsets follow where the lengths are known. */
export function placeRows(
  entries: readonly Entry[],
  base: Address,
  fromStart: boolean,
  fixedLength: number | null,
): void {
  let next = fromStart ? 0 : null;
  for (const { row, instruction } of entries) {
    instruction.offset = row.label === null ? (instruction.gapBefore ? null : next) : row.label - base;
    instruction.length = fixedLength ?? row.length;
    next = instruction.offset === null || instruction.length === null ? null : instruction.offset + instruction.length;
  }
  for (let index = entries.length - 2; index >= 0; index--) {
    const { instruction } = entries[index]!;
    const { offset, gapBefore } = entries[index + 1]!.instruction;
    if (instruction.offset === null && offset !== null && instruction.length !== null && !gapBefore)
      instruction.offset = offset >= instruction.length ? offset - instruction.length : null;
  }
}

/** Names the destinations outside the function, and returns the offsets of the others by row. */
export function aimBranches(
  entries: readonly Entry[],
  func: { symbol: string; address: Address | null; base: Address; addressed: boolean },
): Map<number, number> {
  const offsets = new Map<number, number>();
  entries.forEach(({ row, instruction, destination }, index) => {
    // call *0x2f46(%rip) # 3fc0 <puts@GLIBC_2.2.5>
    const callee = isIndirect(instruction) ? /<([^+]+)>$/.exec(splitComment(row.text)[1])?.[1] : undefined;
    if (callee) instruction.target = identityOf(callee, '').name;
    if (!destination) return;
    let { number, symbol } = destination;
    // A function may be called `add` or `f`.
    if (row.leaves && /^\S+ [a-f]{1,7}$/.test(row.text)) [number, symbol] = [null, row.text.split(' ')[1]!];
    const own = symbol === func.symbol;
    // objdump may know the function by another of its names.
    const local =
      (symbol === null || func.addressed) &&
      number !== null &&
      !row.leaves &&
      instruction.flow !== 'call' &&
      instruction.flow !== 'next';
    const offset = own ? destination.offset : local ? number! - func.base : null;
    if (offset !== null) offsets.set(index, offset);
    aim(instruction, offset === null || (own && number !== null) ? number : (func.address ?? 0) + offset);
    // objdump names an address that has no symbol by the nearest one before it, which says nothing.
    if (symbol !== null && destination.offset === 0 && instruction.flow !== 'next')
      instruction.target = identityOf(symbol, '').name;
  });
  return offsets;
}
