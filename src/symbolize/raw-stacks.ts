import { PairTable, withRoom } from './pair-table.ts';

export const NO_PARENT = -1;

/** A tree of the callers of the samples that still wait for names. Each root stands for a process. */
export class RawStacks {
  /** (parent, address), or (NO_PARENT, pid). */
  readonly nodes = new PairTable();
  /** The previous stack's nodes, root first. Consecutive samples share most of theirs, which saves their hashing. */
  #path = new Int32Array(256);
  #pathLength = 0;

  /** Returns the node of the innermost caller. The sampled address, which varies most, is not part of the tree. */
  intern(pid: number, frames: Float64Array, depth: number): number {
    if (depth >= this.#path.length) this.#path = withRoom(this.#path, depth + 1);
    const path = this.#path;
    const known = this.nodes.seconds;
    let shared = this.#pathLength;
    if (shared === 0 || known[path[0]!] !== pid) {
      shared = 0;
      path[0] = this.nodes.child(NO_PARENT, pid);
    }
    // A return address lies after its call, and so may lie outside the calling function.
    let level = 1;
    while (level < depth && level < shared && known[path[level]!] === frames[depth - level]! - 1) level++;
    let node = path[level - 1]!;
    for (; level < depth; level++) {
      node = this.nodes.child(node, frames[depth - level]! - 1);
      path[level] = node;
    }
    this.#pathLength = depth;
    return node;
  }

  clear(): void {
    this.nodes.clear();
    this.#pathLength = 0;
  }

  /** Returns a function that copies a stack of `source` into this tree. */
  copierFrom(source: RawStacks): (node: number) => number {
    const copies = new Int32Array(source.nodes.size).fill(NO_PARENT);
    const missing: number[] = [];
    return (leaf) => {
      let node = leaf;
      for (; node !== NO_PARENT && copies[node] === NO_PARENT; node = source.nodes.firsts[node]!) missing.push(node);
      let copy = node === NO_PARENT ? NO_PARENT : copies[node]!;
      for (let next = missing.pop(); next !== undefined; next = missing.pop()) {
        copy = copies[next] = this.nodes.child(copy, source.nodes.seconds[next]!);
      }
      return copy;
    };
  }
}
