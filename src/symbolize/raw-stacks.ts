import { PairTable, withRoom } from './pair-table.ts';

export const NO_PARENT = -1;

/** A tree of the stacks of addresses that still wait for names. Each root stands for a process. */
export class RawStacks {
  /** (parent, address), or (NO_PARENT, pid). */
  readonly nodes = new PairTable();
  /** The previous stack's nodes, root first. Consecutive samples share most of theirs, which saves their hashing. */
  #path = new Int32Array(256);
  #pathLength = 0;

  /** Returns the node of the innermost frame. */
  intern(pid: number, frames: Float64Array, depth: number): number {
    if (depth >= this.#path.length) this.#path = withRoom(this.#path, depth + 1);
    const path = this.#path;
    const known = this.nodes.seconds;
    let shared = this.#pathLength;
    let node = NO_PARENT;
    for (let level = 0; level <= depth; level++) {
      // A return address lies after its call, and so may lie outside the calling function.
      const key = level === 0 ? pid : level === depth ? frames[0]! : frames[depth - level]! - 1;
      if (level < shared && known[path[level]!] === key) {
        node = path[level]!;
      } else {
        shared = 0;
        node = path[level] = this.nodes.child(node, key);
      }
    }
    this.#pathLength = depth + 1;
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
