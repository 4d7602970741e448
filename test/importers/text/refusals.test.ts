import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { importText } from '../../../src/importers/text.ts';
import { HotasmError } from '../../../src/model/errors.ts';
import { fixture, inputOf, profilesIn } from './support.ts';

test.each([
  ['', /is empty/],
  [' \n\n', /is empty/],
  ['Dear all,\nsee the numbers: 12.50 and 3.', /is not a profile/],
  [gzipSync(fixture('jmh')), /is compressed/],
  [Buffer.from([1, 0, 2, 0, 3]), /binary file/],
  ['{"schema":1}', /JSON/],
  ['<!DOCTYPE html><html>', /web page/],
  ["# Samples: 1K of event 'cycles'\n# Overhead  Command\n  50.00%  app  app  [.] main", /perf report/],
  [fixture('jmh').split('Secondary result')[0], /JMH log with no perfasm/],
  [fixture('jmh').split('....[')[0], /perfasm text but holds no samples: it is cut off/],
  ['PrintAssembly processed: 9 total address lines.\nERROR: No perf data, make sure', /No perf data/],
  [fixture('stdio2').split('Percent')[0], /perf annotate text but holds no instructions/],
  [' 10.00 : 1000: addi a0,a0,1\n 90.00 : 1004: bne a0,a1,1000', /neither x86-64 nor arm64/],
])('names the cause %#', (content, message) => {
  expect(() => profilesIn(content)).toThrow(HotasmError);
  expect(() => profilesIn(content)).toThrow(message);
});

test('a file past the limit is refused before it is read', () => {
  const input = { ...inputOf(fixture('jmh')), size: 2 ** 30 + 1 };
  expect(() => importText(input)).toThrow(/more than 1 GiB/);
});

test('an endless line is refused', () => {
  let bytes = 0;
  const read = (buffer) => {
    bytes += buffer.length;
    return buffer.fill(97).length;
  };
  expect(() => importText({ ...inputOf('aaaa'), size: null, read })).toThrow(/line of more than 16 Mi/);
  expect(bytes).toBeLessThan(2 ** 25);
});
