import type { Instruction, Share } from '../../model/instruction.ts';
import type { Arch } from '../../model/operation.ts';
import type { Func, PrintedRegion } from '../../model/profile.ts';
import { link } from '../shared/assembly.ts';
import type { Fragment } from './fragment.ts';

/**
 * Joins a function's fragments, whose margins may overlap, into its listing. Returns the rows of each fragment.
 * `local` says that the percentages are of the function, as in hotasm's own output for a profile that knew no more.
 */
export function setListing(
  func: Func,
  fragments: readonly Fragment[],
  arch: Arch,
  local: boolean,
): PrintedRegion['rows'][] {
  const sharesOf = shareMaker(func.percents, local);
  for (const { instructions, percents } of fragments) {
    instructions.forEach((instruction, row) => {
      instruction.shares = sharesOf(percents[row]!);
    });
  }
  const all = fragments.flatMap(({ instructions }) => instructions);
  const addressed = all.every(({ offset }) => offset !== null);
  const instructions = addressed ? byAddress(all) : all;
  const rowOf = new Map<unknown, number>(instructions.map((row, index) => [addressed ? row.offset : row, index]));
  const spans = fragments.map((fragment) => {
    const rows = fragment.instructions.map((row) => rowOf.get(addressed ? row.offset : row)!).sort((a, b) => a - b);
    return rows.length > 0 ? { first: rows[0]!, last: rows.at(-1)! } : null;
  });
  if (instructions.length === 0) return spans;

  const address = instructions.find(({ offset }) => offset !== null)?.offset ?? 0;
  const destinations = new Map<number, number>();
  instructions.forEach((instruction, row) => {
    if (instruction.offset !== null) instruction.offset -= address;
    if (arch === 'arm64') instruction.length = 4;
    const last = instruction.operands.at(-1);
    if (last?.kind === 'address' && last.address !== null) destinations.set(row, last.address - address);
  });
  link(arch, instructions, destinations);
  Object.assign(func, { address, partial: true, listing: { instructions, code: null } });
  return spans;
}

/** In order, with one row for each address. */
function byAddress(all: Instruction[]): Instruction[] {
  const merged: Instruction[] = [];
  for (const instruction of all.sort((a, b) => a.offset! - b.offset!)) {
    const twin = merged.at(-1);
    if (twin?.offset !== instruction.offset) merged.push(instruction);
    else {
      // A margin is counted in lines, so it may end in the middle of an inline chain.
      const fuller = instruction.scopes.length > twin.scopes.length ? instruction : twin;
      fuller.gapBefore = twin.gapBefore && instruction.gapBefore;
      merged[merged.length - 1] = fuller;
    }
  }
  return merged;
}

/** Rows with the same percentages share one list. */
function shareMaker(
  wholes: readonly (number | null)[],
  local: boolean,
): (percents: readonly number[] | null) => Share[] {
  const made = new Map<string | undefined, Share[]>();
  const shareOf = (value: number | null, whole: number | null): Share => {
    if (local) return { ofFunction: value, ofTotal: null };
    return {
      ofFunction: value === null || whole === null ? null : value && (100 * value) / Math.max(whole, value),
      ofTotal: value,
    };
  };
  return (percents) => {
    const key = percents?.join();
    const shares = made.get(key) ?? wholes.map((whole, event) => shareOf(percents && (percents[event] ?? 0), whole));
    made.set(key, shares);
    return shares;
  };
}
