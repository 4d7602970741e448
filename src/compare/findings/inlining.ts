import { bothSides } from '../../model/comparison.ts';
import { compareCosts } from '../costs.ts';
import { bareName, stableName } from '../names.ts';
import { type Cause, instructionsOf, rowsHolding, type Subject } from './rule.ts';

/** A hot method that one side calls and the other has inside its caller. The finding stands at the call. */
export function inlining({ pair, change, wholes }: Subject): Cause[] {
  if (change.caller === null) return [];
  const outlined = change.presence === 'outlined';
  const side = outlined ? 'new' : 'base';
  const { name } = change[side]!;
  const caller = pair.functions.find(
    (it) => it.notable && it[side] && stableName(it[side].name) === stableName(change.caller!),
  );
  const calls = (caller?.rows.length ? instructionsOf(caller, side) : []).flatMap(({ target }, index) =>
    target && bareName(target) === bareName(name) ? index : [],
  );
  return [
    {
      kind: outlined ? 'call-not-inlined' : 'call-inlined',
      message: outlined
        ? `${name} is no longer inlined into ${change.caller}. Check whether it grew past the inliner's limit, or its call now sees several types.`
        : `${name} is now inlined into ${change.caller}.`,
      change: calls.length > 0 ? caller : change,
      rows: calls.length > 0 ? rowsHolding(caller!, side, calls) : [],
      cost: compareCosts(
        bothSides((it) => (change.cost[it] ?? 0) + (caller?.cost[it] ?? 0)),
        wholes,
      ),
      data: { callee: name, caller: change.caller },
    },
  ];
}
