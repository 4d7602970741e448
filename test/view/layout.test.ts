import fc from 'fast-check';
import { expect, test } from 'vitest';
import { localPercents } from '../../src/analysis/cost.ts';
import { layOutArrows } from '../../src/view/arrows.ts';
import { warmRows } from '../../src/view/folding.ts';
import { listingLines } from '../../src/view/listing.ts';
import { fittedName, shortName } from '../../src/view/names.ts';
import { formatPercent, formatTime } from '../../src/view/numbers.ts';
import { flowed, joined, plain, textOf } from '../../src/view/segments.ts';
import { anyListing } from '../analysis/listings.ts';
import { drawnInstructions } from '../support/profiles.ts';

function listed(instructions) {
  const shown = warmRows(instructions, { first: 0, last: instructions.length - 1 }, Infinity);
  const options = { events: ['cycles'], scale: null, shown, notes: new Map(), width: null };
  return listingLines({ arch: 'x64', syntax: 'intel', instructions }, options).map(textOf);
}

test('each instruction is printed or counted in a fold, and no hot one is folded', () => {
  fc.assert(
    fc.property(anyListing, (instructions) => {
      const text = listed(instructions).join('\n');
      const labels = [...text.matchAll(/ (\w+) {2}(?:inc|jne|jmp|ret)/g)].map(([, label]) =>
        Number.parseInt(label, 16),
      );
      const folded = [...text.matchAll(/⋯ (\d+) instruction/g)].reduce((sum, [, count]) => sum + Number(count), 0);
      expect(labels.length + folded).toBe(instructions.length);
      localPercents(instructions).forEach((percent, row) => {
        if (percent >= 1) expect(labels).toContain(4 * row);
      });
    }),
    { seed: 3, numRuns: 200 },
  );
});

test('a loop is shown to its end when a rare path of it lies far away', () => {
  const loop = `top: inc eax\n99% je rare\n${'inc ecx\n'.repeat(5)}jne top\nret`;
  const lines = listed(drawnInstructions(`${loop}\n${'inc edx\n'.repeat(40)}ret\nrare: dec eax\njmp top`));
  expect(lines.join('\n')).toMatch(/╰─ +1c {2}jne +0/);
});

test('a loop that is entered in its middle has its caption at its top', () => {
  const lines = listed(drawnInstructions('jmp test\n50% top: inc eax\n50% test: cmp eax, ecx\njl top\nret'));
  expect(lines.findIndex((line) => line.includes('loop')) + 1).toBe(lines.findIndex((line) => line.includes('inc')));
});

test('a loop keeps its arrow when its rare paths fill the gutter', () => {
  const steps = [...Array(8).keys()];
  const body = steps.map((at) => `10% jg rare${at}\nback${at}: inc eax`);
  const rare = steps.map((at) => `1% rare${at}: dec eax\njmp back${at}`);
  const lines = listed(drawnInstructions(['top: nop', ...body, 'jl top', ...rare].join('\n')));
  expect(lines.find((line) => line.includes('nop'))).toMatch(/╭.*▶/);
});

test('arrows in one lane never share a line', () => {
  const jump = fc.record({ from: fc.nat(39), to: fc.nat(39) });
  fc.assert(
    fc.property(fc.array(jump, { maxLength: 30 }), (jumps) => {
      const cells = layOutArrows(jumps, 40, 6).flatMap(({ top, bottom, lane }) =>
        Array.from({ length: bottom - top + 1 }, (_, step) => `${lane} ${top + step}`),
      );
      expect(new Set(cells).size).toBe(cells.length);
    }),
    { seed: 4 },
  );
});

test('a long name loses its namespace before its method', () => {
  expect(fittedName('com.acme.deep.down.Max.pick(int, int)', 60)).toBe('com.acme.deep.down.Max.pick(int, int)');
  expect(fittedName('com.acme.deep.down.Max.pick(int, int)', 24)).toBe('…Max.pick(int, int)');
  expect(['a.b.C.d(int)', 'libcoreclr.so+0x5f', 'sort.part.0'].map(shortName)).toEqual([
    'C.d',
    'libcoreclr.so+0x5f',
    'sort.part.0',
  ]);
});

test('a list breaks between its parts', () => {
  const line = joined(['50% tier 1', '30% libc.so.6', '20% others'].map(plain));
  expect(flowed(line, 32, 2).map(textOf)).toEqual(['50% tier 1 · 30% libc.so.6', '  20% others']);
});

test('a small figure never reads as zero, and a time has the unit that suits it', () => {
  expect([0, 0.004, 12.34, null].map((percent) => formatPercent(percent))).toEqual(['0.0%', '<0.1%', '12.3%', '']);
  expect([0.25, 71.4, 1500, 2.5e9].map((ns) => formatTime(ns))).toEqual(['0.25 ns', '71.40 ns', '1.50 µs', '2.50 s']);
});
