import { HOT_FUNCTION_PERCENT } from '../analysis/regions.ts';
import {
  type AlignedRow,
  bothSides,
  type CostUnit,
  type DiffRow,
  type FunctionChange,
  isEdit,
  type LoopChange,
  otherSide,
  type Presence,
  SIDES,
  type Side,
  type SideName,
  type Sides,
} from '../model/comparison.ts';
import type { Func, Profile } from '../model/profile.ts';
import { alignListings } from './align/index.ts';
import { compareCosts, functionCost, instructionCost, localWholeOf, type Whole, wholeOf } from './costs.ts';
import { matchCompilations, matchMethods, percentOf } from './functions.ts';
import { loopChanges } from './loops.ts';
import { pairName } from './names.ts';
import { type Inlining, traceMethods } from './presence.ts';

interface Context {
  profiles: Sides<Profile>;
  wholes: Sides<Whole>;
  unit: CostUnit;
  byInstruction: boolean;
}

/** Every sampled function of both sides, by the cost gained or lost; within the noise, edited code comes first. */
export function functionChanges(sides: Sides<Side>, unit: CostUnit, byInstruction: boolean): FunctionChange[] {
  const profiles = bothSides((side) => sides[side].profile);
  const context = { profiles, wholes: bothSides((side) => wholeOf(sides[side], unit)), unit, byInstruction };
  const arches = bothSides((side) => profiles[side].arch);
  const edited = (change: FunctionChange): number =>
    Number(change.notable && change.presence === 'both' && change.rows.some(isEdit));
  const moved = ({ cost }: FunctionChange): number => (cost.significant ? Math.abs(cost.delta!) : 0);
  const size = ({ cost }: FunctionChange): number => Math.max(cost.base ?? 0, cost.new ?? 0);
  return traceMethods(matchMethods(profiles), profiles)
    .flatMap((method) => matchCompilations(method, arches).map((funcs) => changeOf(funcs, method.inlining, context)))
    .sort((a, b) => moved(b) - moved(a) || edited(b) - edited(a) || size(b) - size(a));
}

function isText({ origin }: Profile): boolean {
  return origin === 'perf annotate' || origin === 'perfasm';
}

function presenceOf(funcs: Sides<Func | null>, inlining: Inlining | null, { profiles }: Context): Presence {
  if (inlining && funcs[otherSide(inlining.side)]) return inlining.side === 'new' ? 'inlined' : 'outlined';
  const missing = SIDES.find((side) => !funcs[side]);
  if (!missing) return 'both';
  if (isText(profiles[missing])) return 'unlisted';
  return missing === 'base' ? 'appeared' : 'vanished';
}

function changeOf(funcs: Sides<Func | null>, inlining: Inlining | null, context: Context): FunctionChange {
  const { profiles, wholes, unit } = context;
  const presence = presenceOf(funcs, inlining, context);
  const absent = presence === 'unlisted' || unit === 'local-percent' ? null : undefined;
  const costs = bothSides((side) => (funcs[side] ? functionCost(funcs[side], unit, wholes[side]) : absent));
  const isNotable = (side: SideName, func = funcs[side]): boolean =>
    !!func && (percentOf([func]) >= HOT_FUNCTION_PERCENT || (isText(profiles[side]) && !!func.listing));
  const parts = (): Sides<Whole> =>
    unit === 'local-percent' ? bothSides((side) => localWholeOf(funcs[side])) : wholes;
  let rows: DiffRow[] | undefined;
  let loops: LoopChange[] | undefined;
  return {
    name: pairName(funcs.base?.name, funcs.new?.name),
    ...funcs,
    presence,
    caller: presence === 'inlined' || presence === 'outlined' ? inlining!.caller : null,
    cost: compareCosts(costs, wholes),
    notable: isNotable('base') || isNotable('new'),
    get rows(): DiffRow[] {
      rows ??= context.byInstruction ? rowsOf(funcs, presence, { ...context, wholes: parts() }) : [];
      return rows;
    },
    get loops(): LoopChange[] {
      loops ??= loopChanges(
        bothSides((side) => funcs[side]?.listing?.instructions ?? []),
        this.rows,
        parts(),
      );
      return loops;
    },
  };
}

function rowsOf(funcs: Sides<Func | null>, presence: Presence, { profiles, wholes, unit }: Context): DiffRow[] {
  const listings = bothSides((side) => ({
    arch: profiles[side].arch,
    instructions: funcs[side]?.listing?.instructions ?? [],
    partial: funcs[side] ? funcs[side].partial || !funcs[side].listing : presence === 'unlisted',
  }));
  const costOf = (row: AlignedRow, side: SideName): number | null | undefined => {
    const index = row[side];
    if (index !== null) return instructionCost(listings[side].instructions[index]!, unit, wholes[side]);
    return row.change === 'unknown' ? null : undefined;
  };
  return alignListings(listings).map((row) => ({
    ...row,
    cost: compareCosts({ base: costOf(row, 'base'), new: costOf(row, 'new') }, wholes),
  }));
}
