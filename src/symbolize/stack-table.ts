import type { StackTable } from '../model/profile.ts';
import type { PairTable } from './pair-table.ts';
import { NO_PARENT } from './raw-stacks.ts';
import type { Tally } from './tally.ts';

/** The part of the recording's tree of (parent, unit) that one tally uses. Its `functions` are still unit indices. */
export function stackTableOf(tree: PairTable, tally: Tally, eventCount: number): StackTable {
  const used = new Uint8Array(tree.size);
  let size = 0;
  tally.forEachStack((stack) => {
    for (let node = stack; node !== NO_PARENT && !used[node]; node = tree.firsts[node]!) {
      used[node] = 1;
      size++;
    }
  });

  const table: StackTable = {
    parents: new Int32Array(size),
    functions: new Int32Array(size),
    samples: new Float64Array(size),
    weights: Array.from({ length: eventCount }, () => new Float64Array(size)),
  };
  const rows = new Int32Array(tree.size);
  for (let node = 0, row = 0; node < tree.size; node++) {
    if (!used[node]) continue;
    const parent = tree.firsts[node]!;
    table.parents[row] = parent === NO_PARENT ? NO_PARENT : rows[parent]!;
    table.functions[row] = tree.seconds[node]!;
    rows[node] = row++;
  }
  tally.forEachStack((stack, event, count, weight) => {
    table.weights[event]![rows[stack]!]! += weight;
    if (event === 0) table.samples[rows[stack]!]! += count;
  });
  return table;
}
