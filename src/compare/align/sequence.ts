import library from '@jest/diff-sequences';

// Its types describe the CommonJS build, whose default export is one level deeper.
const diffSequences = library as unknown as typeof library.default;

/** A position in each of two sequences. */
export type Link = [base: number, next: number];

/** Myers' algorithm is quadratic in the number of edits, so it gets this many comparisons for each element. */
const COMPARISONS_PER_ELEMENT = 100;
/** Sequences that need more are compared in pieces of at most this length. */
const PIECE_LENGTH = 200;

class OverBudget extends Error {}

/** A longest common subsequence; for long and very different sequences a long one, in linear time. */
export function commonSubsequence(base: readonly number[], next: readonly number[]): Link[] {
  const baseAt = positionsShared(base, next);
  const nextAt = positionsShared(next, base);
  const [a, b] = [baseAt.map((at) => base[at]!), nextAt.map((at) => next[at]!)];
  let links: Link[];
  try {
    links = myers(a, b, [0, 0], [a.length, b.length], COMPARISONS_PER_ELEMENT * (a.length + b.length));
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
    links = inPieces(a, b);
  }
  return links.map(([i, j]) => [baseAt[i]!, nextAt[j]!]);
}

/** Elements that the other sequence lacks can match nothing, and would only use up the budget. */
function positionsShared(values: readonly number[], others: readonly number[]): number[] {
  const present = new Set(others);
  return [...values.keys()].filter((at) => present.has(values[at]!));
}

function myers(a: readonly number[], b: readonly number[], from: Link, to: Link, budget: number): Link[] {
  const links: Link[] = [];
  const [aStart, bStart] = from;
  let comparisons = 0;
  diffSequences(
    to[0] - aStart,
    to[1] - bStart,
    (i, j) => {
      if (++comparisons > budget) throw new OverBudget();
      return a[aStart + i] === b[bStart + j];
    },
    (length, i, j) => {
      for (let step = 0; step < length; step++) links.push([aStart + i + step, bStart + j + step]);
    },
  );
  return links;
}

/** Cuts at the elements that occur once on each side, and between those in proportion. */
function inPieces(a: readonly number[], b: readonly number[]): Link[] {
  const cuts: Link[] = [[0, 0]];
  for (const end of [...longestRising(uniqueLinks(a, b)), [a.length, b.length] as Link]) {
    const start = cuts.at(-1)!;
    const [aLength, bLength] = [end[0] - start[0], end[1] - start[1]];
    const pieces = Math.ceil(Math.max(aLength, bLength) / PIECE_LENGTH);
    for (let piece = 1; piece <= pieces; piece++) {
      cuts.push([start[0] + Math.round((aLength * piece) / pieces), start[1] + Math.round((bLength * piece) / pieces)]);
    }
  }
  return cuts.slice(1).flatMap((end, piece) => myers(a, b, cuts[piece]!, end, Number.POSITIVE_INFINITY));
}

/** The positions of the values that occur exactly once on each side, in the base's order. */
export function uniqueLinks<T>(base: readonly T[], next: readonly T[]): Link[] {
  const inNext = uniquePositions(next);
  return [...uniquePositions(base)].flatMap(([value, at]): Link[] =>
    inNext.has(value) ? [[at, inNext.get(value)!]] : [],
  );
}

function uniquePositions<T>(values: readonly T[]): Map<T, number> {
  const positions = new Map<T, number>();
  for (const [at, value] of values.entries()) positions.set(value, positions.has(value) ? -1 : at);
  return new Map([...positions].filter(([, at]) => at >= 0));
}

/** Of links in the base's order, the most that are also in the other side's order. */
export function longestRising(links: readonly Link[]): Link[] {
  const tails: number[] = [];
  const previous = links.map(([, position], index) => {
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (links[tails[middle]!]![1] < position) low = middle + 1;
      else high = middle;
    }
    tails[low] = index;
    return tails[low - 1];
  });
  const rising: Link[] = [];
  for (let index = tails.at(-1); index !== undefined; index = previous[index]) rising.push(links[index]!);
  return rising.reverse();
}
