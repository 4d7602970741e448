import { boundsChecksOf } from '../facts/bounds-checks.ts';
import { atRows, hotRowsByLoop, type Observation, type Rule } from '../rule.ts';
import { has } from '../words.ts';

export const boundsCheck: Rule = {
  kind: 'bounds-check',
  inCode(subject): Observation[] {
    const { arch, instructions, compiler } = subject;
    const compares = new Map(boundsChecksOf(arch, instructions).map(({ branch, compare }) => [branch, compare]));
    return hotRowsByLoop(subject, (row) => compares.has(row)).map(([loop, branches]) => {
      const advice =
        compiler === 'v8'
          ? 'V8 keeps nearly all of them, so only fewer accesses remove one'
          : 'the compiler drops one where it can prove the index is in range, as after a test against the same length';
      const rows = branches.flatMap((branch) => [compares.get(branch)!, branch]);
      const count = branches.length;
      return atRows(subject, rows, `${has(loop, count, 'bounds check')}; ${advice}.`, { count });
    });
  },
};
