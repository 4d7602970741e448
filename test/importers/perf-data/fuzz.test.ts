import { expect, test } from 'vitest';
import { READ } from '../../../src/formats/perf/counter-values.ts';
import { SAMPLE } from '../../../src/formats/perf/sample-layout.ts';
import { scratchFolder } from '../../support/cli.ts';
import { fuzz, fuzzTimeout } from '../../support/fuzz.ts';
import {
  buildId,
  CONTEXT,
  chain,
  compressed,
  fork,
  LIBRARIES,
  lost,
  lostSamples,
  mmap,
  opened,
  perfData,
  round,
  sample,
  USUAL,
  u32,
  u64,
} from './writer.ts';

const sampleType = USUAL | SAMPLE.read | SAMPLE.callchain | SAMPLE.raw | SAMPLE.branchStack;
const events = [0, 1].map((config) => ({ config, sampleType, readFormat: READ.group | READ.id, branches: 1 << 11 }));
const rest = (count) => [
  u64(2, count, 1, count, 2),
  chain(CONTEXT.user, 0x1000, 0x2005),
  u32(4, 0),
  u64(1, 0x2000, 0x1000, 0),
];
const records = [
  ...[...LIBRARIES, mmap(0, '[kernel.kallsyms]_text', { pid: -1, length: -1, offset: -0x7f000000 }), fork(8, 7, 5)],
  ...[1, 2, 3, 4].flatMap((count) => [sample(0x800 * count, { pid: 7 + (count % 2), rest: rest(count) }), round]),
  ...[lost(1), lostSamples(2, 1), buildId('/absent/b.so', 'cd'.repeat(20))],
];
const options = { events, buildIds: [buildId('/absent/a.so', 'ab'.repeat(20))] };

test('a damaged perf.data gives a profile whose shares add up, or a message', { timeout: fuzzTimeout }, async () => {
  const folder = scratchFolder();
  const files = [
    perfData(records, options),
    perfData(records, { ...options, piped: true }),
    perfData(compressed(records, 200, 83), options),
  ];
  const outcome = await fuzz(files, async (bytes) => {
    const {
      functions,
      events: [first],
    } = await opened(bytes, folder);
    expect(functions.reduce((sum, { samples }) => sum + samples, 0)).toBe(first.samples);
    expect(functions.flatMap(({ percents }) => percents).every(Number.isFinite)).toBe(true);
  });
  expect(Math.min(outcome.accepted, outcome.refused)).toBeGreaterThan(0);
});
