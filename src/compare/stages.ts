import { bothSides, type Sides } from '../model/comparison.ts';

export interface Matched<T> {
  pairs: Sides<T>[];
  unmatched: Sides<T[]>;
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[][] {
  return [...indexBy(items, keyOf).values()];
}

function indexBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): Map<unknown, T[]> {
  const groups = new Map<unknown, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/**
 * Pairs the items that have the same first key, then those of the rest that have the same second one, and so on. Items
 * with one key pair up in order, and an item whose key is null sits that stage out.
 */
export function matchInStages<T>(items: Sides<readonly T[]>, stages: ((item: T) => string | null)[]): Matched<T> {
  const pairs: Sides<T>[] = [];
  const unmatched = bothSides((side) => new Set(items[side]));
  for (const keyOf of stages) {
    const waiting = indexBy([...unmatched.new].reverse(), keyOf);
    waiting.delete(null);
    for (const base of unmatched.base) {
      const next = waiting.get(keyOf(base))?.pop();
      if (next === undefined) continue;
      pairs.push({ base, new: next });
      unmatched.base.delete(base);
      unmatched.new.delete(next);
    }
  }
  return { pairs, unmatched: bothSides((side) => [...unmatched[side]]) };
}
