import { effectsOf, isAtomic, isDivide } from '../../../isa/facts.ts';
import { controlFlowOf } from '../../control-flow.ts';
import { localPercents } from '../../cost.ts';
import { nextRow } from '../facts/paths.ts';
import { atRows, type Observation, type Rule, STALLED_PERCENT, type Subject, skids } from '../rule.ts';

function slowKindOf({ arch, instructions }: Subject, row: number): string | null {
  const instruction = instructions[row]!;
  if (instruction.flow !== 'next') return null;
  if (isAtomic(arch, instruction)) return 'atomic';
  if (isDivide(arch, instruction)) return 'division';
  return effectsOf(arch, instruction).load ? 'load' : null;
}

export const skid: Rule = {
  kind: 'skid',
  inCode(subject): Observation[] {
    const { profile, instructions } = subject;
    if (!skids(profile)) return [];
    const { blockOf } = controlFlowOf(instructions);
    const percents = localPercents(instructions);
    return [...subject.hotPath].flatMap((row) => {
      if (percents[row]! < STALLED_PERCENT || !nextRow(instructions, row - 1) || percents[row - 1]! > percents[row]!)
        return [];
      const cause = slowKindOf(subject, row - 1);
      if (!cause || (slowKindOf(subject, row) ?? 'load') !== 'load') return [];
      // The first row of a block may be reached from elsewhere, which explains it as well as a load does.
      if (cause === 'load' && blockOf[row - 1] !== blockOf[row]) return [];
      const message = `A sample lands after the instruction that stalls, so this ${cause} is the likely cause of the next row's samples.`;
      return atRows(subject, [row - 1, row], message, { cause });
    });
  },
};
