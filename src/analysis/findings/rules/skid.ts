import { effectsOf, isAtomic, isDivide } from '../../../isa/facts.ts';
import { controlFlowOf } from '../../control-flow.ts';
import { localPercents } from '../../cost.ts';
import { nextRow } from '../facts/paths.ts';
import { atRows, type Observation, type Rule, type Subject, skids } from '../rule.ts';

/** A percentage of the function's samples. */
const LEAST_PERCENT = 20;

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
      if (percents[row]! < LEAST_PERCENT || !nextRow(instructions, row - 1) || percents[row - 1]! > percents[row]!)
        return [];
      const cause = slowKindOf(subject, row - 1);
      if (!cause || (slowKindOf(subject, row) ?? 'load') !== 'load') return [];
      // The first row of a block may be reached from elsewhere, which explains it as well as a load does.
      if (cause === 'load' && blockOf[row - 1] !== blockOf[row]) return [];
      const [own, blamed] = [row - 1, row].map((at) => instructions[at]!.scopes[0]?.line ?? null);
      const lines =
        own !== null && blamed !== null && own !== blamed
          ? `, which count for line ${blamed} and not for its line ${own}`
          : '';
      const message = `A sample lands after the instruction that stalls, so this ${cause} is the likely cause of the next row's samples${lines}.`;
      return atRows(subject, [row - 1, row], message, { cause });
    });
  },
};
