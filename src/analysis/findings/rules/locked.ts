import { isAtomic, isStackSlot, memoryOf } from '../../../isa/facts.ts';
import { atRows, hotRowsByLoop, type Rule, type Subject, withSkid } from '../rule.ts';
import { has } from '../words.ts';

/** Adding nothing to the top of the stack is how HotSpot and .NET order a volatile store. */
function isFence({ arch, instructions }: Subject, row: number): boolean {
  const instruction = instructions[row]!;
  const source = instruction.operands[1];
  const memory = memoryOf(instruction);
  return !!memory && isStackSlot(arch, memory, false) && source?.kind === 'immediate' && source.value === 0n;
}

export const locked: Rule = {
  kind: 'locked',
  inCode: (subject) =>
    hotRowsByLoop(subject, (row) => isAtomic(subject.arch, subject.instructions[row]!)).map(([loop, rows]) => {
      const type = rows.every((row) => isFence(subject, row)) ? 'fence' : 'atomic';
      const message =
        type === 'fence'
          ? `${has(loop, rows.length, 'full fence')}, as after a volatile store; a release store needs none.`
          : `${has(loop, rows.length, 'atomic instruction')}, for a lock or a shared update; do more work for each, or keep the state per thread.`;
      return atRows(subject, withSkid(subject, rows), message, { count: rows.length, type });
    }),
};
