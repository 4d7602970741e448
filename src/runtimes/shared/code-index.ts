import type { Address, Time } from '../../model/address.ts';
import { countUpTo } from './sorted.ts';

/** From `time` on, `value` lies at [start, end). A null value says that whatever was there has left. */
interface Placement<T> {
  start: Address;
  end: Address;
  time: Time;
  value: T | null;
}

export interface Found<T> {
  value: T;
  start: Address;
  from: Time;
  until: Time;
}

/** A runtime may run code a little before it announces it, as V8 does with WebAssembly. */
const ANNOUNCEMENT_DELAY = 1e9;
const SMALLEST_CELL = 256;
const CELL_GROWTH = 16;
const FIRST_PRUNING = 2 ** 15;
/** Samples are named long before their code has been gone for this long. */
const HISTORY = 10e9;

/**
 * What code lay at an address at a time. A later placement hides the part of an earlier one that it overlaps.
 *
 * Each placement is filed in the finest of several grids whose cells are as large as it is, so it touches two cells at
 * most, and a cell holds few placements that are not hidden. Cells keep their placements in order of time.
 */
export class CodeIndex<T> {
  readonly #grids: { cellSize: number; cells: Map<number, Placement<T>[]> }[] = [];
  readonly #unsorted = new Set<Placement<T>[]>();
  /** How many placements it holds. */
  size = 0;
  #nextPruning = FIRST_PRUNING;

  add(start: Address, size: number, time: Time, value: T | null): void {
    if (size === 0 || !Number.isSafeInteger(start + size)) return;
    let cellSize = SMALLEST_CELL;
    while (cellSize < size) cellSize *= CELL_GROWTH;
    let grid = this.#grids.find((each) => each.cellSize === cellSize);
    if (!grid) {
      grid = { cellSize, cells: new Map() };
      this.#grids.push(grid);
    }
    this.size++;
    const placement = { start, end: start + size, time, value };
    for (let key = Math.floor(start / cellSize); key * cellSize < placement.end; key++) {
      const cell = grid.cells.get(key);
      if (cell && cell.at(-1)!.time > time) this.#unsorted.add(cell);
      if (cell) cell.push(placement);
      else grid.cells.set(key, [placement]);
    }
  }

  find(address: Address, time: Time): Found<T> | null {
    let current: Placement<T> | undefined;
    let next: Placement<T> | undefined;
    for (const { cellSize, cells } of this.#grids) {
      const cell = cells.get(Math.floor(address / cellSize));
      if (!cell) continue;
      if (this.#unsorted.delete(cell)) cell.sort((a, b) => a.time - b.time);
      const split = firstAfter(cell, time);
      const before = nearestCovering(cell, split - 1, -1, address);
      const after = nearestCovering(cell, split, 1, address);
      if (before && !(current && current.time > before.time)) current = before;
      if (after && !(next && next.time < after.time)) next = after;
    }
    if (!current && next?.value && next.time - time <= ANNOUNCEMENT_DELAY) {
      return { value: next.value, start: next.start, from: next.time - ANNOUNCEMENT_DELAY, until: next.time };
    }
    if (!current?.value) return null;
    const until = next?.time ?? Number.POSITIVE_INFINITY;
    return { value: current.value, start: current.start, from: current.time, until };
  }

  /** Now and then forgets the placements that were wholly hidden well before `namedUntil`. */
  prune(namedUntil: Time): void {
    if (this.size < this.#nextPruning) return;
    for (const cell of this.#unsorted) cell.sort((a, b) => a.time - b.time);
    this.#unsorted.clear();
    const hidden = new Set<Placement<T>>();
    for (const { cells } of this.#grids) {
      for (const cell of cells.values()) {
        for (const placement of cell) if (this.#isHidden(placement, namedUntil - HISTORY)) hidden.add(placement);
      }
    }
    for (const { cells } of this.#grids) {
      for (const [key, cell] of cells) {
        const kept = cell.filter((placement) => !hidden.has(placement));
        if (kept.length > 0) cells.set(key, kept);
        else cells.delete(key);
      }
    }
    this.size -= hidden.size;
    this.#nextPruning = Math.max(FIRST_PRUNING, 2 * this.size);
  }

  #isHidden({ start, end, time }: Placement<T>, by: Time): boolean {
    return this.#grids.some(({ cellSize, cells }) => {
      const cell = cells.get(Math.floor(start / cellSize)) ?? [];
      const last = firstAfter(cell, by);
      for (let index = firstAfter(cell, time); index < last; index++) {
        if (cell[index]!.start <= start && cell[index]!.end >= end) return true;
      }
      return false;
    });
  }

  /** For placements whose times only give their order: the code at an address, unless other code was there too. */
  findSole(address: Address, same: (a: T, b: T) => boolean): Found<T> | 'several' | null {
    let sole: Found<T> | null = null;
    for (const { cellSize, cells } of this.#grids) {
      for (const { start, end, value } of cells.get(Math.floor(address / cellSize)) ?? []) {
        if (!value || address < start || address >= end) continue;
        if (sole && (sole.start !== start || !same(sole.value, value))) return 'several';
        sole ??= { value, start, from: Number.NEGATIVE_INFINITY, until: Number.POSITIVE_INFINITY };
      }
    }
    return sole;
  }
}

function firstAfter<T>(cell: readonly Placement<T>[], time: Time): number {
  return countUpTo(cell, time, (placement) => placement.time);
}

function nearestCovering<T>(
  cell: readonly Placement<T>[],
  from: number,
  step: number,
  address: Address,
): Placement<T> | undefined {
  for (let index = from; index >= 0 && index < cell.length; index += step) {
    if (address >= cell[index]!.start && address < cell[index]!.end) return cell[index];
  }
  return undefined;
}
