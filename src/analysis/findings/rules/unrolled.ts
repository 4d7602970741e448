import { controlFlowOf, ownRowsOf } from '../../control-flow.ts';
import { hotLoopsOf } from '../facts/hot-path.ts';
import { loopMotionsOf } from '../facts/loop-shape.ts';
import { unrollFactorOf } from '../facts/unrolling.ts';
import { atRows, type Rule } from '../rule.ts';

export const unrolled: Rule = {
  kind: 'unrolled',
  inCode: (subject) =>
    hotLoopsOf(subject.instructions).flatMap((loop) => {
      const { arch, instructions } = subject;
      const factor = unrollFactorOf(arch, loopMotionsOf(arch, instructions, loop));
      if (factor === 1) return [];
      const message = `The loop is unrolled ${factor} times, so each operation's cost is spread over ${factor} rows; read them together.`;
      return atRows(subject, ownRowsOf(controlFlowOf(instructions), loop), message, { factor });
    }),
};
