import { controlFlowOf, ownRowsOf } from '../../control-flow.ts';
import { costOf } from '../../cost.ts';
import type { Loop } from '../../loops.ts';
import { hotLoopsOf } from '../facts/hot-path.ts';
import { type LoopShape, loopShapeOf } from '../facts/loop-shape.ts';
import { atRows, type Rule, type Subject } from '../rule.ts';
import { counted } from '../words.ts';

function meaningOf({ sparse, gathers, branches }: LoopShape, { compiler, func }: Subject): string {
  if (sparse) return ', so it uses little of each cache line; lay out the data in the order in which it is read';
  if (gathers) return ' and follows the data to other addresses, which SIMD seldom helps; look at their locality';
  if (branches)
    return ', with a branch on each element; if that branch is hard to predict, try a branchless or SIMD form';
  if (compiler === 'v8' && !func.tier!.startsWith('wasm'))
    return '; V8 does not vectorize JavaScript, so try a typed-array method or WebAssembly SIMD';
  return '; if its iterations are independent, SIMD would do several at once';
}

/** After a hotter vector loop, a scalar one most likely does the elements that fill no vector. */
function isRemainder({ arch, instructions }: Subject, loop: Loop): boolean {
  const flow = controlFlowOf(instructions);
  const heatOf = (each: Loop): number => costOf(instructions, ownRowsOf(flow, each)).ofFunction ?? 0;
  return hotLoopsOf(instructions).some(
    (other) =>
      other.header < loop.header && heatOf(other) > heatOf(loop) && loopShapeOf(arch, instructions, other)?.vectorBytes,
  );
}

export const scalarLoop: Rule = {
  kind: 'scalar-loop',
  inCode: (subject) =>
    hotLoopsOf(subject.instructions).flatMap((loop) => {
      const shape = loopShapeOf(subject.arch, subject.instructions, loop);
      if (!shape || shape.vectorBytes > 0 || isRemainder(subject, loop)) return [];
      const { bytesPerStep, elementBytes } = shape;
      const accesses = elementBytes === bytesPerStep ? '' : ` in ${elementBytes}-byte accesses`;
      const message = `A scalar loop moves ${counted(bytesPerStep, 'byte')} a step${accesses}${meaningOf(shape, subject)}.`;
      const rows = ownRowsOf(controlFlowOf(subject.instructions), loop);
      return atRows(subject, rows, message, { bytesPerStep, elementBytes });
    }),
};
