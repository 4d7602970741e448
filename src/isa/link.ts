import type { Address } from '../model/address.ts';
import type { Instruction } from '../model/instruction.ts';
import type { Arch } from '../model/operation.ts';
import { isIndirect } from './facts.ts';
import { fixedDestination, type LookBack } from './values.ts';

/** Looks back from one row of a listing. `joins` are the rows that branches go to. */
function lookBackFrom(rows: readonly Instruction[], index: number, joins: ReadonlySet<number | null>): LookBack {
  return (distance) => {
    for (let at = index; at > index - distance; at--)
      if (rows[at]!.gapBefore || joins.has(at) || rows[at - 1]?.flow !== 'next') return null;
    return { operation: rows[index - distance]!, next: Number.NaN };
  };
}

/**
 * Sets `targetIndex` and `fixedTarget` on a listing's rows. `addresses` gives each row's address in the terms that the
 * branches use, or null where the text shows none. A `targetIndex` that is already set is kept.
 */
export function linkInstructions(arch: Arch, rows: Instruction[], addresses: readonly (Address | null)[]): void {
  const indices = new Map(addresses.map((address, index) => [address, index]));
  indices.delete(null);
  for (const row of rows) {
    const destination = row.operands.at(-1);
    if ((row.flow === 'jump' || row.flow === 'branch') && destination?.kind === 'address')
      row.targetIndex ??= indices.get(destination.address) ?? null;
  }
  const joins = new Set(rows.map((row) => row.targetIndex));
  rows.forEach((row, index) => {
    if (isIndirect(row)) row.fixedTarget = fixedDestination(arch, lookBackFrom(rows, index, joins)) !== null;
  });
}
