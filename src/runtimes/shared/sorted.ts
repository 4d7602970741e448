/** How many of the items, which are sorted by their key, have a key of at most `limit`. */
export function countUpTo<T>(items: readonly T[], limit: number, keyOf: (item: T) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (keyOf(items[middle]!) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
