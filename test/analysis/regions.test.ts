import fc from 'fast-check';
import { expect, test } from 'vitest';
import { controlFlowOf, loopAt } from '../../src/analysis/control-flow.ts';
import { localPercents } from '../../src/analysis/cost.ts';
import { hotRegionsOf, hotSpansOf } from '../../src/analysis/regions.ts';
import { drawnInstructions, drawnProfile } from '../support/profiles.ts';
import { anyListing } from './listings.ts';

const cold = (rows) => `${'inc ecx\n'.repeat(rows - 1)}je end\n`;
const spansOf = (code) => hotSpansOf(drawnInstructions(`${code}\nend: ret`)).map(({ first, last }) => [first, last]);

test('a region holds its whole loop, however far apart the samples are', () => {
  expect(spansOf(`${cold(20)}50% top: inc eax\n${cold(40)}50% dec eax\njne top`)).toEqual([[20, 62]]);
});

test('a hot tail joins the loop before it', () => {
  expect(spansOf(`${cold(20)}30% top: inc eax\njne top\n${cold(3)}70% dec eax\nret\n${cold(20)}`)).toEqual([[20, 26]]);
});

test('hot code that is far apart makes regions of its own, hottest first', () => {
  expect(spansOf(`20% a: inc eax\njne a\n${cold(30)}80% b: inc eax\njne b`)).toEqual([
    [32, 33],
    [0, 1],
  ]);
});

test('an outer loop that only repeats the hot one stays out', () => {
  expect(spansOf(`outer: ${cold(30)}99% inner: inc eax\njne inner\n${cold(30)}jne outer`)).toEqual([[30, 31]]);
});

test('code with no samples has no region', () => {
  expect(spansOf('top: inc eax\njne top')).toEqual([]);
});

test('regions of a profile are ranked across functions, and a limit spares cold code its decoding', () => {
  const profile = drawnProfile([
    { name: 'a', code: `40% a: inc eax\njne a\n${cold(30)}10% b: inc eax\njne b\nend: ret` },
    { name: 'b', code: '30% ret' },
    { name: 'c', code: '20% ret' },
  ]);
  const ranked = (regions) => regions.map((region) => [region.function, region.ofTotal]).join(' ');
  expect(ranked(hotRegionsOf(profile))).toBe('0,40 1,30 2,20 0,10');
  Object.defineProperty(profile.functions[2].listing, 'instructions', { get: () => expect.unreachable() });
  expect(ranked(hotRegionsOf(profile, undefined, 2))).toBe('0,40 1,30');
});

test('regions are disjoint, ranked, and hold each hot row with its innermost loop', () => {
  fc.assert(
    fc.property(anyListing, (instructions) => {
      const spans = hotSpansOf(instructions);
      const percents = localPercents(instructions);
      const shares = spans.map(({ first, last }) => percents.slice(first, last + 1).reduce((a, b) => a + b));
      for (let rank = 1; rank < spans.length; rank++) expect(shares[rank]).toBeLessThan(shares[rank - 1] + 1e-9);
      percents.forEach((percent, row) => {
        const holders = spans.filter(({ first, last }) => first <= row && row <= last);
        expect(holders.length).toBeLessThanOrEqual(1);
        if (percent < 5) return;
        const loop = loopAt(controlFlowOf(instructions), row);
        const whole = loop?.children.length === 0 ? loop : { first: row, last: row };
        expect(holders[0].first <= whole.first && whole.last <= holders[0].last).toBe(true);
      });
    }),
    { seed: 2, numRuns: 300 },
  );
});
