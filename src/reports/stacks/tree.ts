// What the flame-graph formats share: one tree of named frames with a weight for each measure.
import { functionMatcher } from '../../analysis/selection.ts';
import type { Identity, Profile, StackTable } from '../../model/profile.ts';

export interface Frame {
  name: string;
  symbol: string;
  module: string | null;
}

/** What ended at each node. */
export interface Measure {
  name: string;
  /** A basis point is a hundredth of a percent. */
  unit: 'count' | 'nanoseconds' | 'basis points';
  values: ArrayLike<number>;
}

/** Parents come before their children; a root's is -1. */
export interface Tree {
  frames: Frame[];
  parents: ArrayLike<number>;
  /** Indices into `frames`. */
  nodes: ArrayLike<number>;
  /** The samples of the first event, or its shares where the source has no counts. */
  count: Measure;
  /** The periods of each event; shares where the source has none. */
  events: Measure[];
}

/** The tier keeps a method's compilations apart. */
export function frameOf({ name, symbol, tier, module, source }: Identity): Frame {
  return { name: tier && !name.startsWith(tier) ? `${name} [${tier}]` : name, symbol, module: module ?? source };
}

export function plainFrame(name: string): Frame {
  return { name, symbol: name, module: null };
}

/** With a `glob`, only the stacks that pass through a function that it matches have weight. */
export function treeOfStacks({ functions, events }: Profile, stacks: StackTable, glob: string | null): Tree {
  const matching = glob === null ? null : functions.map(functionMatcher(glob));
  const kept = new Uint8Array(stacks.parents.length);
  if (matching)
    for (const [node, parent] of stacks.parents.entries())
      kept[node] = kept[parent] || Number(matching[stacks.functions[node]!]);
  const filtered = (values: Float64Array): Float64Array =>
    matching ? values.map((value, node) => value * kept[node]!) : values;
  return {
    frames: functions.map(frameOf),
    parents: stacks.parents,
    nodes: stacks.functions,
    count: { name: 'samples', unit: 'count', values: filtered(stacks.samples) },
    events: stacks.weights.map((weights, event) => {
      const name = events[event]?.name ?? 'unknown';
      return { name, unit: /^(?:cpu|task)-clock\b/.test(name) ? 'nanoseconds' : 'count', values: filtered(weights) };
    }),
  };
}

/** The frames from the root to a node. */
export function pathTo({ parents, nodes }: Tree, node: number): number[] {
  const path: number[] = [];
  for (let at = node; at >= 0; at = parents[at]!) path.push(nodes[at]!);
  return path.reverse();
}

/** The nodes at which any of the measures has a weight. */
export function weightedNodes({ parents }: Tree, measures: readonly Measure[]): number[] {
  return Array.from(parents, (_, node) => node).filter((node) => measures.some(({ values }) => values[node]! > 0));
}
