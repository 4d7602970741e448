import type { Profile } from '../model/profile.ts';

/** For each function, the percentage of samples that have it anywhere on their stack; null without stacks. */
export function inclusivePercents({ stacks, functions }: Profile): Float64Array | null {
  if (!stacks) return null;
  const { parents } = stacks;
  const totals = Float64Array.from(stacks.weights[0] ?? stacks.samples);
  const whole = totals.reduce((sum, weight) => sum + weight, 0);
  const firstChild = new Int32Array(parents.length).fill(-1);
  const nextSibling = new Int32Array(parents.length).fill(-1);
  const pending: number[] = [];
  for (let node = parents.length - 1; node >= 0; node--) {
    const parent = parents[node]!;
    if (parent < 0) {
      pending.push(node);
      continue;
    }
    totals[parent]! += totals[node]!;
    nextSibling[node] = firstChild[parent]!;
    firstChild[parent] = node;
  }

  // A recursive function counts once, at its outermost frame. `~node` on the list means leaving that node.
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
