import { isDivide } from '../../../isa/facts.ts';
import { atRows, hotRowsByLoop, type Rule, withSkid } from '../rule.ts';
import { has } from '../words.ts';

const ADVICE = {
  integer: 'a constant divisor, a mask for a power of two or a precomputed multiplier is several times cheaper',
  float: 'where the divisor repeats and rounding allows, multiply by its reciprocal',
};

export const division: Rule = {
  kind: 'division',
  inCode: (subject) =>
    hotRowsByLoop(subject, (row) => isDivide(subject.arch, subject.instructions[row]!)).map(([loop, rows]) => {
      const type = /^[isu]?divr?$/.test(subject.instructions[rows[0]!]!.mnemonic) ? 'integer' : 'float';
      const noun = type === 'integer' ? 'integer division' : 'floating-point division';
      const message = `${has(loop, rows.length, noun)}; ${ADVICE[type]}.`;
      return atRows(subject, withSkid(subject, rows), message, { count: rows.length, type });
    }),
};
