// Decides which instruction of the base is which of the new code: hot loops first, then whole blocks wherever they
// lie, then what is left between them, instruction by instruction.
import { bothSides, SIDES, type SideName, type Sides } from '../../model/comparison.ts';
import { pairHotLoops } from './hot-loops.ts';
import type { KeyedCode, Level } from './keys.ts';
import { commonSubsequence, type Link, longestRising, uniqueLinks } from './sequence.ts';

export const UNMATCHED = -1;

export interface Matching {
  /** For each instruction, its counterpart's index or UNMATCHED. */
  partner: Sides<Int32Array>;
  /** The links that keep the order of both sides. The others have moved. */
  spine: Link[];
  /** The instructions of loops that were paired whole, so that nothing of them can lie in a gap of a listing. */
  inPairedLoop: Sides<Set<number>>;
}

/** Shorter blocks are alike by chance too often. */
const LEAST_ANCHOR = 3;
const LEAST_MOVED = 2;

/** Matching registers first is precise, but misleads where they were renamed, so both orders are tried. */
const ATTEMPTS: Level[][] = [
  ['exact', 'form', 'shape', 'opcode'],
  ['form', 'shape', 'opcode'],
];

export function matchInstructions(codes: Sides<KeyedCode>): Matching {
  return new Matcher(codes).run();
}

class Matcher {
  private readonly codes: Sides<KeyedCode>;
  private readonly partner: Sides<Int32Array>;
  private readonly inPairedLoop = bothSides(() => new Set<number>());
  /** A link in the hottest loop, so that other code is said to have moved around it and not the reverse. */
  private pin: Link | undefined;

  constructor(codes: Sides<KeyedCode>) {
    this.codes = codes;
    this.partner = bothSides((side) => new Int32Array(codes[side].instructions.length).fill(UNMATCHED));
  }

  run(): Matching {
    const { codes, partner, inPairedLoop } = this;
    const rows = bothSides((side) => codes[side].rows);
    if (this.keysOf('base', rows.base, 'form').join() === this.keysOf('new', rows.new, 'form').join()) {
      this.linkInOrder(rows.base, rows.new);
    } else {
      for (const loop of pairHotLoops(codes)) {
        this.matchWithin(loop);
        this.matchRescheduled(loop);
        this.pin ??= this.spineOf(loop.base)[0];
        for (const side of SIDES) for (const row of loop[side]) inPairedLoop[side].add(row);
      }
      this.matchWithin(rows);
    }
    return { partner, spine: this.spineOf(rows.base), inPairedLoop };
  }

  private matchWithin(rows: Sides<number[]>): void {
    this.matchBlocks(rows, 'exact', LEAST_ANCHOR, uniqueLinks);
    this.matchBlocks(rows, 'form', LEAST_ANCHOR, uniqueLinks);
    const free = bothSides((side) => rows[side].filter((row) => this.isFree(side, row)));
    const next = { base: 0, new: 0 };
    const takeBefore = (side: SideName, limit: number): number[] => {
      const start = next[side];
      while (next[side] < free[side].length && free[side][next[side]]! < limit) next[side]++;
      return free[side].slice(start, next[side]);
    };
    for (const [base, counterpart] of [...this.spineOf(rows.base), [Infinity, Infinity] as Link]) {
      this.matchGap(takeBefore('base', base), takeBefore('new', counterpart));
    }
    this.matchBlocks(rows, 'form', LEAST_MOVED, equalLinks);
  }

  /** Rotating or scheduling a loop moves single instructions, which are known by a form that no other in it has. */
  private matchRescheduled(rows: Sides<number[]>): void {
    const forms = bothSides((side) => this.keysOf(side, rows[side], 'form'));
    for (const [i, j] of uniqueLinks(forms.base, forms.new)) {
      const [base, next] = [rows.base[i]!, rows.new[j]!];
      if (this.isFree('base', base) && this.isFree('new', next)) this.link(base, next);
    }
  }

  /** A block's last jump is no part of its key, since moving a block inverts, adds or drops that jump. */
  private matchBlocks(rows: Sides<number[]>, level: Level, least: number, pair: typeof uniqueLinks<string>): void {
    const blocks = bothSides((side) => this.freeBlocks(side, rows[side]).filter(({ body }) => body.length >= least));
    const keys = bothSides((side) => blocks[side].map(({ body }) => this.keysOf(side, body, level).join()));
    for (const [i, j] of pair(keys.base, keys.new)) {
      const [base, next] = [blocks.base[i]!, blocks.new[j]!];
      this.linkInOrder(base.body, next.body);
      this.matchGap(base.jump, next.jump);
    }
  }

  private freeBlocks(side: SideName, rows: number[]): { body: number[]; jump: number[] }[] {
    const { flow, instructions } = this.codes[side];
    const blocks: number[][] = [];
    rows.forEach((row, at) => {
      if (at === 0 || flow.blockOf[row] !== flow.blockOf[rows[at - 1]!]) blocks.push([]);
      blocks.at(-1)!.push(row);
    });
    return blocks
      .filter((block) => block.every((row) => this.isFree(side, row)))
      .map((body) => {
        const { flow: last } = instructions[body.at(-1)!]!;
        return { body, jump: last === 'jump' || last === 'branch' ? body.splice(-1) : [] };
      });
  }

  private matchGap(base: number[], next: number[]): void {
    if (base.length === 0 || next.length === 0) return;
    const [first, second] = ATTEMPTS.map((levels) => this.refine(base, next, levels)) as [Link[], Link[]];
    for (const [a, b] of this.scoreOf(first) >= this.scoreOf(second) ? first : second) this.link(a, b);
  }

  /** Matches on the first level's keys, then on coarser ones between those matches. */
  private refine(base: number[], next: number[], [level, ...coarser]: Level[]): Link[] {
    if (!level || base.length === 0 || next.length === 0) return [];
    const found = commonSubsequence(this.keysOf('base', base, level), this.keysOf('new', next, level));
    return [...found, [base.length, next.length] as Link].flatMap(([i, j], at) => {
      const [lastI, lastJ] = found[at - 1] ?? [-1, -1];
      const links = this.refine(base.slice(lastI + 1, i), next.slice(lastJ + 1, j), coarser);
      if (at < found.length) links.push([base[i]!, next[j]!]);
      return links;
    });
  }

  private scoreOf(links: Link[]): number {
    const { base, new: next } = this.codes;
    return links.reduce((score, [a, b]) => {
      if (base.exact[a] === next.exact[b]) return score + 5;
      return score + (base.form[a] === next.form[b] ? 4 : 1);
    }, 0);
  }

  private spineOf(baseRows: number[]): Link[] {
    const { pin } = this;
    const links = baseRows.map((row): Link => [row, this.partner.base[row]!]).filter(([, b]) => b !== UNMATCHED);
    return longestRising(pin ? links.filter(([a, b]) => a < pin[0] === b < pin[1]) : links);
  }

  private keysOf(side: SideName, rows: number[], level: Level): number[] {
    const keys = this.codes[side][level];
    return rows.map((row) => keys[row]!);
  }

  private isFree(side: SideName, row: number): boolean {
    return this.partner[side][row] === UNMATCHED && !this.inPairedLoop[side].has(row);
  }

  private linkInOrder(base: number[], next: number[]): void {
    for (const [at, row] of base.entries()) this.link(row, next[at]!);
  }

  private link(base: number, next: number): void {
    this.partner.base[base] = next;
    this.partner.new[next] = base;
  }
}

/** Pairs the n-th occurrence of a value on one side with its n-th on the other. */
function equalLinks(base: readonly string[], next: readonly string[]): Link[] {
  const numbered = (values: readonly string[]): string[] => {
    const counts = new Map<string, number>();
    return values.map((value) => `${value}#${counts.set(value, (counts.get(value) ?? 0) + 1).get(value)}`);
  };
  return uniqueLinks(numbered(base), numbered(next));
}
