import { isDivide } from '../../../isa/facts.ts';
import { localPercents } from '../../cost.ts';
import { nextRow } from '../facts/paths.ts';
import { atRows, hotRowsByLoop, type Rule, STALLED_PERCENT, type Subject, skids, withSkid } from '../rule.ts';
import { has } from '../words.ts';

const ADVICE = {
  integer: 'a constant divisor, a mask for a power of two or a precomputed multiplier is several times cheaper',
  float: 'where the divisor repeats and rounding allows, multiply by its reciprocal',
};

/** A divide that ends its block has all of its samples in the next one, so its own block looks cold. */
function withStalledRows(subject: Subject): Subject {
  const { instructions, hotPath, profile } = subject;
  if (!skids(profile)) return subject;
  const percents = localPercents(instructions);
  const stalled = [...hotPath].filter((row) => percents[row]! >= STALLED_PERCENT && nextRow(instructions, row - 1));
  return { ...subject, hotPath: new Set([...hotPath, ...stalled.map((row) => row - 1)]) };
}

export const division: Rule = {
  kind: 'division',
  inCode: (subject) =>
    hotRowsByLoop(withStalledRows(subject), (row) => isDivide(subject.arch, subject.instructions[row]!)).map(
      ([loop, rows]) => {
        const type = /^[isu]?divr?$/.test(subject.instructions[rows[0]!]!.mnemonic) ? 'integer' : 'float';
        const noun = type === 'integer' ? 'integer division' : 'floating-point division';
        const message = `${has(loop, rows.length, noun)}; ${ADVICE[type]}.`;
        return atRows(subject, withSkid(subject, rows), message, { count: rows.length, type });
      },
    ),
};
