import type { FailedCase } from './benchmark.ts';
import type { Finding } from './finding.ts';
import type { Func, Profile } from './profile.ts';

export type SideName = 'base' | 'new';
export type Sides<T> = Record<SideName, T>;
export const SIDES: readonly SideName[] = ['base', 'new'];

export function bothSides<T>(of: (side: SideName) => T): Sides<T> {
  return { base: of('base'), new: of('new') };
}

export function otherSide(side: SideName): SideName {
  return side === 'base' ? 'new' : 'base';
}

/** What `diff` and `compare` produce. */
export interface Comparison {
  /** The file or the variants of each side, as the user gave them. */
  labels: Sides<string>;
  /** A change of less than this counts as `same`. */
  marginPercent: number;
  pairs: Pair[];
  failures: (FailedCase & { side: SideName })[];
}

export type Verdict = 'faster' | 'slower' | 'same' | 'unsure';

/** New time over base time. The interval is at 95% for all cases together; it takes several processes a side. */
export interface Ratio {
  value: number;
  low: number | null;
  high: number | null;
}

/** One benchmark case on both sides. A case that only one side has gets no verdict and no functions. */
export interface Pair {
  name: string;
  base: Side | null;
  new: Side | null;
  /** Null where there is no timing. */
  verdict: Verdict | null;
  ratio: Ratio | null;
  /** What costs are in: ns/op, percent of the profile, or percent of each function where the source says no more. */
  unit: CostUnit;
  /** The likely causes of the change, most important first. */
  findings: ChangeFinding[];
  /** By the cost gained or lost, largest first. */
  functions: FunctionChange[];
  /** What limits this comparison, each a sentence or two. */
  notes: string[];
}

export type CostUnit = 'ns' | 'percent' | 'local-percent';

export interface Side {
  /** The process whose code is shown: of those that compiled it in the commonest way, the nearest to the median. */
  profile: Profile;
  /** The median of `times`. */
  nsPerOp: number | null;
  /** The ns/op of each process, in the order in which they ran. */
  times: number[];
  /** The functions that this side's processes did not all compile alike. */
  divergences: Divergence[];
}

export interface Divergence {
  function: string;
  /** One for each way in which it was compiled, commonest first. */
  versions: { tier: string | null; processes: number; nsPerOp: number | null; shown: boolean }[];
}

/** `function` is an index into the pair's functions, and `instructions` are indices into that function's rows. */
export type ChangeFinding = Finding;

/** In the pair's unit. A side is null where it has no such code, or does not say. */
export interface Cost extends Sides<number | null> {
  /** New less base; null where that is unknown. */
  delta: number | null;
  /** The difference is beyond what sampling and the spread between processes explain. */
  significant: boolean;
}

/**
 * `appeared` and `vanished` are about samples. `inlined` is a function of the base that the new side has inside its
 * caller, and `outlined` the reverse. `unlisted` is missing from an imported file that lists only some functions.
 */
export type Presence = 'both' | 'appeared' | 'vanished' | 'inlined' | 'outlined' | 'unlisted';

export interface FunctionChange {
  name: string;
  base: Func | null;
  new: Func | null;
  presence: Presence;
  /** For `inlined` and `outlined`, the function that holds the inlined copy. */
  caller: string | null;
  cost: Cost;
  /** It has 1% of a side or an imported listing, so reports show it by default. */
  notable: boolean;
  /** Aligned on first use, in the order of the new code. Empty where there are no listings that can be compared. */
  readonly rows: readonly DiffRow[];
  /** Those with samples on either side. */
  readonly loops: readonly LoopChange[];
}

/** A loop with the loops inside it. A side is null where no loop of its own answers to the other's. */
export interface LoopChange extends Sides<LoopPlace | null> {
  cost: Cost;
}

export interface LoopPlace {
  /** Among the loops of its listing's control flow. */
  index: number;
  /** The row of its first instruction. */
  row: number;
  /** 1 for an outermost loop. */
  depth: number;
  instructions: number;
}

/** `renamed`: only registers differ, consistently. `unknown`: the other side's listing leaves this part out. */
export type Change = 'same' | 'renamed' | 'changed' | 'moved' | 'added' | 'removed' | 'unknown';

/** Indices into each side's instructions. Alignment padding is `same` even where only one side has it. */
export interface AlignedRow extends Sides<number | null> {
  change: Change;
}

export interface DiffRow extends AlignedRow {
  cost: Cost;
}

/** Whether the row makes the two sides do different work. */
export function isEdit({ change }: { change: Change }): boolean {
  return change === 'changed' || change === 'added' || change === 'removed';
}

/** For each of a side's instructions, the index of its row. */
export function rowsByInstruction(rows: readonly AlignedRow[], side: SideName): number[] {
  const rowOf: number[] = [];
  rows.forEach(({ [side]: instruction }, row) => {
    if (instruction !== null) rowOf[instruction] = row;
  });
  return rowOf;
}
