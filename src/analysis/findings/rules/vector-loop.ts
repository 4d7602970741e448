import { controlFlowOf, ownRowsOf } from '../../control-flow.ts';
import { costOf } from '../../cost.ts';
import { hotLoopsOf } from '../facts/hot-path.ts';
import { loopShapeOf } from '../facts/loop-shape.ts';
import { atRows, type Observation, type Rule } from '../rule.ts';

/** A vector loop with less of its function than this is not where the time goes. */
const DOMINANT_PERCENT = 50;

export const vectorLoop: Rule = {
  kind: 'vector-loop',
  inCode(subject): Observation[] {
    const { arch, instructions, func } = subject;
    const flow = controlFlowOf(instructions);
    const loops = hotLoopsOf(instructions);
    const allRows = loops.flatMap((loop) => ownRowsOf(flow, loop));
    const outside = func.partial ? 0 : 100 - (costOf(instructions, allRows).ofFunction ?? 100);
    return loops.flatMap((loop) => {
      const shape = loopShapeOf(arch, instructions, loop);
      if (!shape || shape.vectorBytes === 0) return [];
      const { bytesPerStep, vectorBytes } = shape;
      const meaning =
        outside > DOMINANT_PERCENT
          ? `, but ${Math.round(outside)}% of the function is outside its hot loops; look at the set-up and the tail first`
          : arch === 'x64' && vectorBytes < 32
            ? '; AVX2 would double their width'
            : '; what is left to gain is less work for each vector, or fewer bytes to go through';
      const message = `A vector loop moves ${bytesPerStep} bytes a step in ${8 * vectorBytes}-bit vectors${meaning}.`;
      return atRows(subject, ownRowsOf(flow, loop), message, { bytesPerStep, vectorBytes });
    });
  },
};
