import { hottestCallerOf } from '../facts/callers.ts';
import { type Dispatch, dispatchOf } from '../facts/calls.ts';
import { DISPATCHER } from '../facts/helpers.ts';
import { atFunctions, atRows, functionsWhere, hotRowsByLoop, type Observation, type Rule, withSkid } from '../rule.ts';
import { has } from '../words.ts';

const NOUNS: Record<Dispatch, string> = {
  interface: 'interface call',
  virtual: 'virtual call',
  pointer: 'indirect call',
};
const ADVICE = 'a call site that sees only one or two callees can be inlined';
const LEAST_STUB_PERCENT = 2;

export const indirectCall: Rule = {
  kind: 'indirect-call',
  inCode: (subject) =>
    hotRowsByLoop(subject, (row) => dispatchOf(subject, row)).map(([loop, calls]) => {
      const kinds = new Set(calls.map((row) => dispatchOf(subject, row)!));
      const dispatch = kinds.size === 1 ? [...kinds][0]! : 'pointer';
      const advice = subject.compiler === 'other' ? 'a direct call can be inlined' : ADVICE;
      const message = `${has(loop, calls.length, NOUNS[dispatch])}, resolved at run time; ${advice}.`;
      return atRows(subject, withSkid(subject, calls), message, { count: calls.length, dispatch });
    }),
  inProfile(profile): Observation[] {
    const { found, percent } = functionsWhere(profile, ({ name, role }) => role === 'runtime' && DISPATCHER.test(name));
    if (percent < LEAST_STUB_PERCENT) return [];
    const caller = hottestCallerOf(
      profile,
      ({ marks, target }) => marks.includes('virtual-call') || DISPATCHER.test(target ?? ''),
    );
    // Our JavaScript harness calls each benchmark through these stubs.
    if (!caller && profile.benchmark?.harness === 'hotasm') return [];
    const message = `This time goes to stubs that look up a call's callee${caller ? `, as in ${caller}` : ''}; ${ADVICE}.`;
    return [atFunctions(found[0]!, percent, message, { dispatch: 'stub', ...(caller && { caller }) })];
  },
};
