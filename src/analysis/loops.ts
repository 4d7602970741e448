// The loop nesting forest, from one depth-first search and union-find (Tarjan 1974; Ramalingam 1999 for side entries).
// Where a header dominates its cycle this gives exactly the natural loops. A cycle with several entries, as on-stack
// replacement makes, is still a loop: its header is the entry that the search met first.
import type { Block } from './blocks.ts';

export interface Loop {
  /** The block where it is entered. */
  header: number;
  /** The blocks that go back to the header. */
  latches: number[];
  /** Its blocks outside any inner loop, in the listing's order. */
  ownBlocks: number[];
  parent: Loop | null;
  children: Loop[];
  /** 1 for an outermost loop. */
  depth: number;
  /** Its lowest and highest instruction. Code that is no part of it may lie between them. */
  first: number;
  last: number;
}

export interface Loops {
  /** Each loop comes before the loops inside it. */
  loops: Loop[];
  /** For each block, the innermost loop that holds it. */
  loopOf: (Loop | null)[];
}

interface Search {
  preorder: number[];
  /** By block: the sources of back edges to it. */
  latches: number[][];
  /** By block: the other edges whose two ends have it as their lowest common ancestor. */
  edgesBelow: [from: number, to: number][][];
}

class DisjointSets {
  private readonly parents: Int32Array;

  constructor(size: number) {
    this.parents = new Int32Array(size).map((_, index) => index);
  }

  find(member: number): number {
    let at = member;
    while (this.parents[at] !== at) {
      this.parents[at] = this.parents[this.parents[at]!]!;
      at = this.parents[at]!;
    }
    return at;
  }

  attach(root: number, parent: number): void {
    this.parents[root] = parent;
  }
}

export function loopsOf(blocks: readonly Block[]): Loops {
  const { preorder, latches, edgesBelow } = search(blocks);
  const collapsed = new DisjointSets(blocks.length);
  const sources = blocks.map((): number[] => []);
  const loopOf = blocks.map((): Loop | null => null);
  const loops: Loop[] = [];

  for (const header of preorder.toReversed()) {
    for (const [from, to] of edgesBelow[header]!) sources[collapsed.find(to)]!.push(from);
    if (latches[header]!.length === 0) continue;
    const { first, last } = blocks[header]!;
    const loop: Loop = {
      header,
      latches: latches[header]!,
      ownBlocks: [header],
      parent: null,
      children: [],
      depth: 1,
      first,
      last,
    };
    loopOf[header] = loop;
    loops.push(loop);

    const pending = [...loop.latches];
    while (pending.length > 0) {
      const member = collapsed.find(pending.pop()!);
      if (member === header) continue;
      collapsed.attach(member, header);
      for (const source of sources[member]!) pending.push(source);
      const inner = loopOf[member];
      if (inner) {
        inner.parent = loop;
        loop.children.push(inner);
      } else {
        loopOf[member] = loop;
        loop.ownBlocks.push(member);
      }
      loop.first = Math.min(loop.first, (inner ?? blocks[member]!).first);
      loop.last = Math.max(loop.last, (inner ?? blocks[member]!).last);
    }
    loop.ownBlocks.sort((a, b) => a - b);
    loop.children.sort((a, b) => a.first - b.first);
  }

  loops.reverse();
  for (const loop of loops) loop.depth = (loop.parent?.depth ?? 0) + 1;
  return { loops, loopOf };
}

/**
 * Searches from the first block, then from each that is still unreached: a handler, another entry, a later fragment.
 * Their edges into code that was already searched are dropped, so that they cannot take a loop's header from it.
 */
function search(blocks: readonly Block[]): Search {
  const result: Search = { preorder: [], latches: blocks.map(() => []), edgesBelow: blocks.map(() => []) };
  const nextEdge = new Int32Array(blocks.length).fill(-1);
  const onPath = new Uint8Array(blocks.length);
  // A finished block joins its parent's set, so its set's root is its lowest ancestor on the current path.
  const finished = new DisjointSets(blocks.length);
  const path: number[] = [];
  const enter = (block: number): void => {
    nextEdge[block] = 0;
    onPath[block] = 1;
    path.push(block);
    result.preorder.push(block);
  };

  const all = [...blocks.keys()];
  for (const root of [...all.filter((block) => block === 0 || blocks[block]!.predecessors.length === 0), ...all]) {
    if (nextEdge[root] === -1) enter(root);
    while (path.length > 0) {
      const from = path.at(-1)!;
      const to = blocks[from]!.successors[nextEdge[from]!++];
      if (to === undefined) {
        onPath[path.pop()!] = 0;
        finished.attach(from, path.at(-1) ?? from);
      } else if (onPath[to]) {
        result.latches[to]!.push(from);
      } else if (nextEdge[to] === -1) {
        result.edgesBelow[from]!.push([from, to]);
        enter(to);
      } else if (onPath[finished.find(to)]) {
        result.edgesBelow[finished.find(to)]!.push([from, to]);
      }
    }
  }
  return result;
}
