// Says what became of a method that takes time on one side only.
import { examinedFunctions, HOT_FUNCTION_PERCENT } from '../analysis/regions.ts';
import { bothSides, otherSide, SIDES, type SideName, type Sides } from '../model/comparison.ts';
import type { Func, Profile } from '../model/profile.ts';
import { type Method, percentOf } from './functions.ts';
import { bareName } from './names.ts';

export interface Inlining {
  /** The side on which the method runs inside its caller. */
  side: SideName;
  caller: string;
}

export interface TracedMethod extends Sides<Method> {
  inlining: Inlining | null;
}

/** A method that is this many times hotter on one side ran on the other only until its caller was optimised. */
const WARM_UP_FACTOR = 20;
/** Two methods with no counterpart are taken for each other's when both have this percentage of their side. */
const REPLACEMENT_PERCENT = 20;

export function traceMethods(methods: Sides<Method>[], profiles: Sides<Profile>): TracedMethod[] {
  const hot = bothSides((side) => examinedFunctions(profiles[side]).map((index) => profiles[side].functions[index]!));
  const hosts = bothSides((side) => new Map([...lostCalls(methods, hot, side), ...inlinedCopies(hot[side])]));
  const traced = methods.map((method): TracedMethod => {
    const side = SIDES.find((cold) => isMissing(method, cold));
    const caller = side && hosts[side].get(bareName(method[otherSide(side)][0]!.name));
    return { ...method, inlining: caller ? { side, caller } : null };
  });
  return joinReplacement(
    traced,
    bothSides((side) => hot[side].find(({ role }) => role === 'user')),
  );
}

function isMissing(method: Sides<Method>, side: SideName): boolean {
  const other = method[otherSide(side)];
  if (other[0]?.percents[0] === null) return method[side].length === 0;
  return percentOf(other) >= Math.max(HOT_FUNCTION_PERCENT, WARM_UP_FACTOR * percentOf(method[side]));
}

/** The methods that the runtime says it inlined, each with the hottest function that holds it. */
function inlinedCopies(hot: readonly Func[]): [callee: string, caller: string][] {
  return hot.toReversed().flatMap(({ name, listing }) => {
    const inlined = listing!.instructions.flatMap(({ scopes }) => scopes.slice(0, -1).map(({ method }) => method));
    return [...new Set(inlined)].map((method): [string, string] => [bareName(method), name]);
  });
}

/** Where a runtime gives no inline chains, as .NET does not, the sign is a caller that lost the call and gained time. */
function lostCalls(methods: Sides<Method>[], hot: Sides<Func[]>, side: SideName): [callee: string, caller: string][] {
  const examined = new Set(hot[side]);
  return methods.flatMap((method) => {
    const [caller, former] = [method[side][0], method[otherSide(side)][0]];
    if (!caller || !examined.has(caller) || caller.partial || !former?.listing || former.partial) return [];
    const { instructions } = caller.listing!;
    if (instructions.some(({ scopes }) => scopes.length > 0)) return [];
    const kept = new Set(calleesOf(caller));
    const grew = caller.percents[0] === null || percentOf([caller]) > percentOf([former]);
    return calleesOf(former).flatMap((callee): [string, string][] =>
      grew && !kept.has(callee) ? [[callee, caller.name]] : [],
    );
  });
}

function calleesOf({ listing }: Func): string[] {
  return listing!.instructions.flatMap(({ target }) => (target ? bareName(target) : []));
}

/** Two benchmarks of one task often differ in name, and their hottest code is what the user wants side by side. */
function joinReplacement(methods: TracedMethod[], hottest: Sides<Func | undefined>): TracedMethod[] {
  const { base, new: next } = bothSides((side) =>
    methods.find((method) => {
      const [func] = method[side];
      const alone = func && method[otherSide(side)].length === 0 && !method.inlining;
      const compiled = func?.role === 'user' && func.tier !== 'interpreter';
      // perf annotate gives no shares, but prints the hottest function first.
      const isFirst = func?.percents[0] === null && func === hottest[side];
      return alone && compiled && (isFirst || percentOf(method[side]) >= REPLACEMENT_PERCENT);
    }),
  );
  if (!base || !next) return methods;
  return [{ ...base, new: next.new }, ...methods.filter((method) => method !== base && method !== next)];
}
