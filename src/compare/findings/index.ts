import { costOf } from '../../analysis/cost.ts';
import { findingsOf } from '../../analysis/findings/index.ts';
import { bothSides, type ChangeFinding, type FunctionChange, type Pair } from '../../model/comparison.ts';
import { wholeOf } from '../costs.ts';
import { groupBy } from '../stages.ts';
import { hotPathWork } from './hot-path.ts';
import { inlining } from './inlining.ts';
import { lineCrossing } from './line-crossing.ts';
import { loopShape } from './loop-shape.ts';
import { type Cause, instructionsOf, type Rule } from './rule.ts';
import { anotherTier } from './tier.ts';

/** Causes of equal cost keep this order. */
const RULES: Rule[] = [anotherTier, inlining, loopShape, hotPathWork, lineCrossing];

/** The likely causes of the change between two sides, by the time that each gained or lost. */
export function findingsOfPair(pair: Pair): ChangeFinding[] {
  const own = bothSides((side) => findingsOf(pair[side]!.profile));
  const wholes = bothSides((side) => wholeOf(pair[side]!, pair.unit));
  const causes = pair.functions
    .filter(({ notable, base, new: next }) => notable && base?.role !== 'harness' && next?.role !== 'harness')
    .flatMap((change) => {
      const findings = bothSides((side) =>
        own[side].filter((finding) => pair[side]!.profile.functions[finding.function ?? -1] === change[side]),
      );
      const subject = { pair, change, findings, wholes };
      return RULES.flatMap((rule) => rule(subject)).map((cause) => ({ ...cause, change: cause.change ?? change }));
    });
  const weightOf = ({ cost }: Cause): number =>
    pair.unit === 'ns' ? Math.abs(cost.delta ?? 0) : Math.max(cost.base ?? 0, cost.new ?? 0);
  causes.sort((a, b) => weightOf(b) - weightOf(a));
  // Another JIT changes the tier of every function, which is one cause.
  const distinct = groupBy(causes, (cause) => (cause.kind === 'tier-changed' ? cause.message : cause));
  return distinct.map(([cause]) => findingOf(pair, cause!));
}

function findingOf(
  pair: Pair,
  { kind, message, change, rows, cost, data }: Cause & { change: FunctionChange },
): ChangeFinding {
  // The shares are of the new side, unless only the base has the code.
  const side = change.new && (rows.length === 0 || rows.some((row) => change.rows[row]!.new !== null)) ? 'new' : 'base';
  const own = rows.flatMap((row) => change.rows[row]![side] ?? []);
  const share = costOf(instructionsOf(change, side), own);
  return {
    kind,
    message,
    function: pair.functions.indexOf(change),
    instructions: rows,
    percentOfFunction: share.ofFunction,
    percentOfTotal: rows.length > 0 ? share.ofTotal : (change[side]!.percents[0] ?? null),
    data: { ...data, ...(pair.unit === 'ns' && cost.significant ? { deltaNsPerOp: cost.delta! } : {}) },
  };
}
