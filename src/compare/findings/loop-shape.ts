// The hottest loop's vector width and unrolling, as each side's own findings see them.
import { bothSides, SIDES, type Sides } from '../../model/comparison.ts';
import type { Finding } from '../../model/finding.ts';
import { type Cause, instructionsOf, rowsHolding, type Subject } from './rule.ts';

interface Shape {
  vectorBytes: number;
  factor: number;
  rows: number[];
}

function hottestLoop(findings: readonly Finding[]): Finding | undefined {
  return findings
    .filter(({ kind }) => kind === 'scalar-loop' || kind === 'vector-loop')
    .sort((a, b) => (b.percentOfFunction ?? 0) - (a.percentOfFunction ?? 0))[0];
}

export function loopShape(subject: Subject): Cause[] {
  const { change, findings } = subject;
  const loops = bothSides((side) => hottestLoop(findings[side]));
  if (!loops.base || !loops.new || change.rows.length === 0) return [];
  const shapes = bothSides((side): Shape => {
    const { kind, instructions: own } = loops[side]!;
    const widths = own.map((index) => instructionsOf(change, side)[index]!.vectorBytes);
    const unrolled = findings[side].find((it) => it.kind === 'unrolled' && own.includes(it.instructions[0]!));
    return {
      vectorBytes: kind === 'vector-loop' ? widths.reduce((a, b) => Math.max(a, b), 0) : 0,
      factor: Number(unrolled?.data.factor ?? 1),
      rows: rowsHolding(change, side, own),
    };
  });
  const rows = [...new Set([...shapes.new.rows, ...shapes.base.rows])];
  // Two loops that both sides have, and that only traded places as the hottest.
  if (
    SIDES.every((side) =>
      shapes[side].rows.every((row) => ['same', 'renamed', 'moved'].includes(change.rows[row]!.change)),
    )
  )
    return [];
  const cause = vectorsCause(shapes) ?? unrollingCause(shapes);
  return cause ? [{ ...cause, rows, cost: change.cost }] : [];
}

type Wording = Pick<Cause, 'kind' | 'message' | 'data'>;

function vectorsCause({ base, new: next }: Sides<Shape>): Wording | null {
  const [from, to] = [base.vectorBytes, next.vectorBytes];
  if (from === to) return null;
  const message =
    to === 0
      ? `The hot loop is no longer vectorised: scalar code replaced its ${from}-byte vectors.`
      : from === 0
        ? `The hot loop is now vectorised: ${to}-byte vectors replaced its scalar code.`
        : `The hot loop works on ${to}-byte vectors instead of ${from}-byte ones.`;
  return { kind: to < from ? 'vectors-narrower' : 'vectors-wider', message, data: { baseBytes: from, newBytes: to } };
}

function unrollingCause({ base, new: next }: Sides<Shape>): Wording | null {
  if (base.factor === next.factor) return null;
  const times = (factor: number): string => (factor === 1 ? 'not unrolled' : `unrolled ${factor} times`);
  return {
    kind: 'unrolling-changed',
    message: `The hot loop was ${times(base.factor)}, and is now ${times(next.factor)}.`,
    data: { baseFactor: base.factor, newFactor: next.factor },
  };
}
