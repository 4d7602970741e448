import { memoryOf } from '../../../isa/facts.ts';
import type { Profile } from '../../../model/profile.ts';
import { hottestCallerOf } from '../facts/callers.ts';
import { vmRegisterOf } from '../facts/conventions.ts';
import { allocatorsOf, bumpAllocationAt, isAllocatorName } from '../facts/helpers.ts';
import {
  atFunctions,
  atRows,
  functionsWhere,
  hotRowsByLoop,
  type Observation,
  type Rule,
  type Subject,
  withSkid,
} from '../rule.ts';
import { counted, has } from '../words.ts';

const LEAST_HELPER_PERCENT = 2;

function adviceFor({ benchmark }: Profile): string {
  const bytes = Math.round(benchmark?.allocatedBytesPerOp ?? 0);
  const amount = bytes > 0 ? ` (${counted(bytes, 'byte')} an operation in all)` : '';
  return `${amount}; reuse the objects, or keep them from escaping to the heap.`;
}

/** The rows of an allocation that the compiler inlined, or of a call to a helper. */
function allocationAt(subject: Subject, row: number, isHelper: (name: string) => boolean): number[] | null {
  const { arch, compiler, instructions } = subject;
  const { flow, target } = instructions[row]!;
  if (flow === 'call') return target && isHelper(target) && !/free|delete|dealloc/.test(target) ? [row] : null;
  const rows = bumpAllocationAt(arch, instructions, row);
  return rows && memoryOf(instructions[rows[0]!]!)!.base?.family === vmRegisterOf(compiler, arch) ? rows : null;
}

export const allocation: Rule = {
  kind: 'allocation',
  inCode(subject): Observation[] {
    const { profile } = subject;
    const isHelper = (name: string): boolean =>
      isAllocatorName(name) || [...allocatorsOf(profile)].some((func) => func.name === name);
    return hotRowsByLoop(subject, (row) => allocationAt(subject, row, isHelper)).map(([loop, sites]) => {
      const rows = sites.flatMap((row) => allocationAt(subject, row, isHelper)!);
      const message = has(loop, sites.length, 'heap allocation') + adviceFor(profile);
      return atRows(subject, withSkid(subject, rows), message, { count: sites.length });
    });
  },
  inProfile(profile): Observation[] {
    const { found, percent } = functionsWhere(profile, (func) => allocatorsOf(profile).has(func));
    if (profile.origin === 'perf annotate' && percent === 0) {
      const message = `This function allocates memory for its callers${adviceFor(profile)}`;
      return found.map((index) => atFunctions(index, null, message, { helpers: 1 }));
    }
    if (percent < LEAST_HELPER_PERCENT) return [];
    const names = new Set<string | null>(found.map((index) => profile.functions[index]!.name));
    const caller = hottestCallerOf(profile, ({ target }) => names.has(target) || isAllocatorName(target));
    // In a managed runtime, the C library's allocator serves the runtime's own needs.
    if (!caller && profile.runtime && profile.functions[found[0]!]!.role === 'library') return [];
    const message = `This time goes to allocating memory${caller ? `, for ${caller} among others` : ''}${adviceFor(profile)}`;
    return [atFunctions(found[0]!, percent, message, { helpers: found.length, ...(caller && { caller }) })];
  },
};
