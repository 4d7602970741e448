import { expect, test } from 'vitest';
import { HotasmError } from '../../../src/model/errors.ts';
import { fixture, profilesIn } from './support.ts';

const PERFASM = '....[Hottest Region 1]....\nc2, a.B::c\n 1.00%  0x00007f0000000000: inc %eax\n';
const ANNOTATE = "Samples: 9 of event 'e', Event count (approx.): 9, [percent: local period]\nf() /f\n 1.00 inc %eax\n";
const row = (index) => `   0.01%  0x${(0x7f0000001000 + 4 * index).toString(16)}: add $${index},%eax\n`;
const repeated = (unit, bytes) => unit.repeat(bytes / unit.length);
const numbered = (line, bytes) => Array.from({ length: bytes / line(0).length }, (_, index) => line(index)).join('');
/** Rows just under the longest that is read, which is where a pattern that backtracks would show. */
const longRows = (start, unit, bytes) => repeated(`${start}${repeated(unit, bytes / 130)}x\n`, bytes);

const SHAPES = {
  'many benchmarks': (bytes) => repeated(fixture('jmh'), bytes),
  'one region': (bytes) => PERFASM + numbered(row, bytes),
  'many regions of one method': (bytes) =>
    numbered((index) => `....[Hottest Region 2]....\nc2, a.B::c\n${row(index)}`, bytes),
  'one long table': (bytes) =>
    `....[Hottest Regions]....\n${numbered((index) => ` 0.01%  c2  a.B::m${index}\n`, bytes)}`,
  'one endless inline chain': (bytes) => PERFASM + repeated('; - a.B::c@1 (line 2)\n', bytes),
  'perfasm on one line': (bytes) => repeated(fixture('jmh').replace(/\s+/g, ' '), bytes),
  'many listings': (bytes) => repeated(fixture('stdio'), bytes),
  'one listing': (bytes) => ANNOTATE + numbered((index) => ` 0.01 ${index.toString(16)}: ↑ jne 0\n`, bytes),
  'perf annotate on one line': (bytes) => repeated(fixture('stdio2').replace(/\s+/g, ' '), bytes),
  ...Object.fromEntries(
    [' ', '.', '│ ', '1.00% ', '1.00 ', '0x000000: ', 'a', '(', '() ', '1 ', '# A '].flatMap((unit) => [
      [`a line of "${unit}"`, (bytes) => `${repeated(unit, bytes)}x`],
      [`a line of "${unit}" in perfasm`, (bytes) => `${PERFASM}${repeated(unit, bytes)}x`],
      [
        `a line of "${unit}" in perf annotate`,
        (bytes) => `${ANNOTATE} 1.00 inc %eax 1.00 inc ${repeated(unit, bytes)}x`,
      ],
      [`rows of "${unit}" in perfasm`, (bytes) => PERFASM + longRows('0x00007f0000000000: ', unit, bytes)],
      [`rows of "${unit}" in perf annotate`, (bytes) => ANNOTATE + longRows('mov ', unit, bytes)],
    ]),
  ),
};

function cpuMilliseconds(text) {
  const before = process.cpuUsage();
  try {
    profilesIn(text);
  } catch (error) {
    if (!(error instanceof HotasmError)) throw error;
  }
  return process.cpuUsage(before).user / 1000;
}

test.each(Object.keys(SHAPES))('the work grows no faster than the text: %s', (shape) => {
  const [small, large] = [2 ** 16, 2 ** 20].map((bytes) => cpuMilliseconds(SHAPES[shape](bytes)));
  // Sixteen times the text; quadratic work would be 256 times as much.
  expect(large).toBeLessThan(48 * small + 400);
});
