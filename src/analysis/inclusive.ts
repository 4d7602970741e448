import type { Profile, StackTable } from '../model/profile.ts';

/** For each node of the call tree, its weight with that of its callees. */
export function nodeTotals({ parents, weights, samples }: StackTable): Float64Array {
  const totals = (weights[0] ?? samples).slice();
  for (let node = parents.length - 1; node >= 0; node--) {
    if (parents[node]! >= 0) totals[parents[node]!]! += totals[node]!;
  }
  return totals;
}

/** For each function, the percentage of samples that have it anywhere on their stack; null without stacks. */
export function inclusivePercents({ stacks, functions }: Profile): Float64Array | null {
  if (!stacks) return null;
  const { parents } = stacks;
  const totals = nodeTotals(stacks);
  const firstChild = new Int32Array(parents.length).fill(-1);
  const nextSibling = new Int32Array(parents.length).fill(-1);
  const pending: number[] = [];
  for (let node = parents.length - 1; node >= 0; node--) {
    const parent = parents[node]!;
    if (parent < 0) {
      pending.push(node);
      continue;
    }
    nextSibling[node] = firstChild[parent]!;
    firstChild[parent] = node;
  }

  // A recursive function counts once, at its outermost frame. `~node` on the list means leaving that node.
  const whole = pending.reduce((sum, root) => sum + totals[root]!, 0);
  const percents = new Float64Array(functions.length);
  const open = new Int32Array(functions.length);
  while (whole > 0 && pending.length > 0) {
    const node = pending.pop()!;
    if (node < 0) {
      open[stacks.functions[~node]!]!--;
      continue;
    }
    const func = stacks.functions[node]!;
    if (open[func]!++ === 0) percents[func]! += (100 * totals[node]!) / whole;
    pending.push(~node);
    for (let child = firstChild[node]!; child >= 0; child = nextSibling[child]!) pending.push(child);
  }
  return percents;
}
