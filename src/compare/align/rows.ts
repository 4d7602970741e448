import { type AlignedRow, bothSides, otherSide, type SideName, type Sides } from '../../model/comparison.ts';
import type { KeyedCode } from './keys.ts';
import { type Matching, UNMATCHED } from './matching.ts';

/** The nearest matched instructions around an unmatched one, as indices; null at a listing's end. */
interface Neighbours {
  before: number | null;
  after: number | null;
}

/**
 * Lays both listings out as one, in the order of the new code. Matched rows are `same` or `moved` here; what differs
 * within them is looked at afterwards.
 */
export function layOut(codes: Sides<KeyedCode>, matching: Matching): AlignedRow[] {
  const { partner, spine } = matching;
  const neighbours = bothSides((side) => neighboursOf(partner[side]));
  const gapsBefore = bothSides((side) => countGaps(codes[side]));
  const inOrder = new Set(spine.map(([, next]) => next));

  /** Whether the other listing leaves something out at the place where this instruction would be. */
  const isUnseen = (side: SideName, row: number): boolean => {
    const other = otherSide(side);
    if (!codes[other].partial || matching.inPairedLoop[side].has(row)) return false;
    const { before, after } = neighbours[side][row]!;
    if (before === null || after === null) return true;
    return gapsBefore[other][partner[side][before]!] !== gapsBefore[other][partner[side][after]!];
  };
  const alone = (side: SideName, row: number): AlignedRow => {
    const change = isUnseen(side, row) ? 'unknown' : side === 'base' ? 'removed' : 'added';
    return { change: codes[side].filler[row] ? 'same' : change, base: null, new: null, [side]: row };
  };

  // A row that only the base has stays with the rest of its block, which may have moved.
  const placed = Array.from({ length: partner.new.length + 1 }, (): AlignedRow[] => []);
  const { blockOf } = codes.base.flow;
  neighbours.base.forEach(({ before, after }, row) => {
    if (partner.base[row] !== UNMATCHED) return;
    const leadsBlock = after !== null && blockOf[after] === blockOf[row] && blockOf[before ?? -1] !== blockOf[row];
    const follows = leadsBlock ? neighbours.new[partner.base[after]!]!.before : partner.base[before ?? -1];
    placed[(follows ?? -1) + 1]!.push(alone('base', row));
  });

  const rows = placed.flatMap((removed, row): AlignedRow[] => {
    const base = partner.new[row];
    if (base === undefined) return removed;
    if (base === UNMATCHED) return [...removed, alone('new', row)];
    return [...removed, { change: inOrder.has(row) ? 'same' : 'moved', base, new: row }];
  });
  return joinFiller(rows);
}

function neighboursOf(partner: Int32Array): Neighbours[] {
  const neighbours = Array.from(partner, (): Neighbours => ({ before: null, after: null }));
  for (let row = 1; row < partner.length; row++) {
    neighbours[row]!.before = partner[row - 1] === UNMATCHED ? neighbours[row - 1]!.before : row - 1;
  }
  for (let row = partner.length - 2; row >= 0; row--) {
    neighbours[row]!.after = partner[row + 1] === UNMATCHED ? neighbours[row + 1]!.after : row + 1;
  }
  return neighbours;
}

function countGaps({ instructions }: KeyedCode): number[] {
  let gaps = 0;
  return instructions.map(({ gapBefore }) => (gapBefore ? ++gaps : gaps));
}

/** Padding that both sides have at one place shares its rows. */
function joinFiller(rows: AlignedRow[]): AlignedRow[] {
  let waiting: AlignedRow[] = [];
  let joined = 0;
  return rows.filter((row) => {
    const isFiller = row.change === 'same' && (row.base === null || row.new === null);
    if (!isFiller) [waiting, joined] = [[], 0];
    else if (row.new === null) waiting.push(row);
    else if (joined < waiting.length) {
      waiting[joined++]!.new = row.new;
      return false;
    }
    return true;
  });
}
