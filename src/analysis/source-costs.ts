// Undoes inlining: each sample counts for the method and line that its instruction was compiled from.
import type { Scope } from '../model/instruction.ts';
import type { Func, Profile } from '../model/profile.ts';
import { addKnown } from './cost.ts';

export interface SourceCost {
  method: string;
  /** Of the whole profile, without what was inlined into it. */
  percent: number;
  nsPerOp: number | null;
  /** The hottest compilation that holds some of it. */
  function: number;
}

export interface SourceMethod extends SourceCost {
  /** The part of `percent` that ran inlined into another method. */
  inlinedPercent: number;
}

export interface SourceLine extends SourceCost {
  file: string | null;
  line: number;
  text: string | null;
}

/** Both hottest first. */
export interface SourceCosts {
  methods: SourceMethod[];
  lines: SourceLine[];
  /** The share of the functions that were too cold to count. */
  uncountedPercent: number;
}

type Visit = (scopes: readonly Scope[], percent: number, nsPerOp: number | null) => void;

/** Reading a function's scopes has a cost, so the cold ones beyond this many are counted only when they are chosen. */
export const COUNTED_FUNCTIONS = 200;

/** Counts the functions that have scopes and a known share. Decodes nothing. */
export function sourceCostsOf(profile: Profile, chosen: readonly number[] | null): SourceCosts {
  const methods = new Map<string, SourceMethod>();
  const lines = new Map<string, SourceLine>();
  for (const index of chosen ?? profile.functions.slice(0, COUNTED_FUNCTIONS).keys()) {
    visitSamples(profile.functions[index]!, (scopes, percent, nsPerOp) => {
      const { method, file, line, text } = scopes[0]!;
      const blank = { method, percent: 0, nsPerOp: null, function: index };
      const ofMethod = add(methods, method, { ...blank, inlinedPercent: 0 }, percent, nsPerOp);
      if (scopes.length > 1) ofMethod.inlinedPercent += percent;
      if (line !== null) add(lines, `${line} ${file} ${method}`, { ...blank, file, line, text }, percent, nsPerOp);
    });
  }
  const uncounted = chosen ? [] : profile.functions.slice(COUNTED_FUNCTIONS);
  const uncountedPercent = uncounted.reduce((sum, { percents }) => sum + (percents[0] ?? 0), 0);
  return { methods: hottestFirst(methods), lines: hottestFirst(lines), uncountedPercent };
}

function add<T extends SourceCost>(
  costs: Map<string, T>,
  key: string,
  blank: T,
  percent: number,
  nsPerOp: number | null,
): T {
  const cost = costs.get(key) ?? blank;
  cost.percent += percent;
  cost.nsPerOp = addKnown(cost.nsPerOp, nsPerOp);
  costs.set(key, cost);
  return cost;
}

function hottestFirst<T extends SourceCost>(costs: Map<string, T>): T[] {
  return [...costs.values()].sort((a, b) => b.percent - a.percent);
}

/** Samples outside every scope, as in a prologue, count for the compiled method itself, with no line. */
function visitSamples(func: Func, visit: Visit): void {
  if (!func.percents[0] || !func.listing) return;
  const { code } = func.listing;
  const scoped = code ? code.scopes : func.listing.instructions;
  const root = scoped.find(({ scopes }) => scopes.length > 0)?.scopes.at(-1);
  if (!root) return;
  const unscoped = [{ ...root, line: null, text: null }];
  const count: Visit = (scopes, percent, nsPerOp) => {
    if (percent > 0) visit(scopes.length > 0 ? scopes : unscoped, percent, nsPerOp);
  };

  if (!code) {
    for (const { scopes, shares, nsPerOp } of func.listing.instructions)
      count(scopes, shares[0]?.ofTotal ?? 0, nsPerOp);
    return;
  }
  let next = 0;
  code.hits.offsets.forEach((offset, hit) => {
    while (next < code.scopes.length && code.scopes[next]!.end <= offset) next++;
    const range = code.scopes[next];
    const scopes = range && range.start <= offset ? range.scopes : [];
    count(scopes, code.hits.percents[0]?.[hit] ?? 0, code.hits.nsPerOp?.[hit] ?? null);
  });
}
