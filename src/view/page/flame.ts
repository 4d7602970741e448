import { nodeTotals } from '../../analysis/inclusive.ts';
import type { StackTable } from '../../model/profile.ts';
import type { Flame } from './types.ts';

/** The narrowest frames beyond this many are left out; their time stays in their callers. */
const MOST_FRAMES = 20_000;

/** Lays out a flame graph, with the widest callees first. */
export function flameOf(stacks: StackTable): Flame {
  const totals = nodeTotals(stacks);
  const tooNarrow = totals.length > MOST_FRAMES ? totals.toSorted().at(-MOST_FRAMES - 1)! : 0;
  const callees = new Map<number, number[]>();
  let whole = 0;
  stacks.parents.forEach((parent, node) => {
    if (parent < 0) whole += totals[node]!;
    if (totals[node]! <= tooNarrow) return;
    if (!callees.has(parent)) callees.set(parent, []);
    callees.get(parent)!.push(node);
  });

  const flame: Flame = { functions: [], parents: [], depths: [], starts: [], widths: [] };
  const percent = (weight: number): number => Math.round((1e6 * weight) / whole) / 1e4;
  // The list grows while it is walked: a frame's position in it is its index.
  const queue = [{ node: -1, start: 0, depth: -1 }];
  for (const [position, caller] of queue.entries()) {
    let { start } = caller;
    for (const node of callees.get(caller.node)?.sort((a, b) => totals[b]! - totals[a]!) ?? []) {
      queue.push({ node, start, depth: caller.depth + 1 });
      flame.functions.push(stacks.functions[node]!);
      flame.parents.push(position - 1);
      flame.depths.push(caller.depth + 1);
      flame.starts.push(percent(start));
      flame.widths.push(percent(totals[node]!));
      start += totals[node]!;
    }
  }
  return flame;
}
