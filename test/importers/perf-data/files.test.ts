import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_FILE_EVENTS } from '../../../src/formats/perf-file/header.ts';
import { RecordStream } from '../../../src/formats/perf-file/record-stream.ts';
import { scratchFolder } from '../../support/cli.ts';
import { testWith } from '../../support/toolchains.ts';
import { compressed, LIBRARIES, mmap, opened, perfData, record, sample, samplesByName, u32, u64 } from './writer.ts';

const RECORDS = [...LIBRARIES, sample(0x1000), sample(0x1008), sample(0x2000)];
const COUNTS = { '[a.so]': 2, '[b.so]': 1 };

test.each([64, 80, 96, 112, 136, 256])('attributes of %i bytes are read, in a file and in a pipe', async (size) => {
  for (const piped of [false, true]) {
    const profile = await opened(perfData(RECORDS, { size, piped, events: [{ name: 'cycles:P' }] }));
    expect(samplesByName(profile)).toEqual(COUNTS);
    expect(profile).toMatchObject({
      arch: 'x64',
      origin: 'perf.data',
      events: [{ name: 'cycles:P', frequency: 1000 }],
    });
  }
});

test('the records are the same whatever pieces they come in, compressed or not, and past any payload', () => {
  const payloads = [
    Buffer.concat([record(71, [u64(13, 0, 0, 0, 0)]), Buffer.alloc(13)]),
    Buffer.concat([record(66, [u32(9, 0)]), Buffer.alloc(16)]),
  ];
  const property = fc.property(
    fc.constantFrom(0, 81, 83),
    fc.integer({ min: 1, max: 300 }),
    fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 }),
    (type, size, pieces) => {
      const bytes = Buffer.concat([...payloads, ...(type ? compressed(RECORDS, size, type) : RECORDS)]);
      const seen = [];
      const stream = new RecordStream((view, start, end) =>
        seen.push(Buffer.from(new Uint8Array(view.buffer, view.byteOffset + start, end - start))),
      );
      for (let at = 0, index = 0; at < bytes.length; at += pieces[index++ % pieces.length])
        stream.push(bytes.subarray(at, at + pieces[index % pieces.length]));
      expect([seen, stream.cut, stream.damaged]).toEqual([RECORDS, false, false]);
    },
  );
  fc.assert(property, { seed: 1 });
});

test('a file that is cut anywhere gives its whole samples, or says why it has none', async () => {
  const folder = scratchFolder();
  const bytes = perfData(RECORDS);
  const firstSample = bytes.indexOf(sample(0x1000));
  for (let length = 8; length < bytes.length; length += 13) {
    const whole = Math.min(3, Math.floor((length - firstSample) / sample(0).length));
    const opening = opened(bytes.subarray(0, length), folder);
    if (whole <= 0) await expect(opening).rejects.toThrow(/is cut off/);
    else
      expect(await opening).toMatchObject({
        events: [{ name: 'cycles', samples: whole }],
        notes: expect.arrayContaining([expect.stringMatching(/cut off/)]),
      });
  }
});

test.each([
  ['zeros', Buffer.alloc(64)],
  ['a broken zstd stream', record(81, [Buffer.alloc(64, 7)])],
  ['a zstd frame that asks for a gigabyte', record(81, [Buffer.from(`28b52ffd00a0${'00'.repeat(18)}`, 'hex')])],
])('the samples before %s are kept', async (_, damage) => {
  const profile = await opened(perfData([...RECORDS, damage, sample(0x1000)]));
  expect(samplesByName(profile)).toEqual(COUNTS);
  expect(profile.notes.join()).toMatch(/damaged/);
});

test('another architecture has shares by module, and says that it has no listings', async () => {
  const profile = await opened(perfData(RECORDS, { arch: 'riscv64' }));
  expect(profile).toMatchObject({ arch: 'riscv64', sources: [{ name: 'a.so' }, { name: 'b.so' }] });
  expect(profile.notes.join()).toMatch(/riscv64 recording has shares but no listings/);
});

const tooMany = Array(MAX_FILE_EVENTS + 1).fill({});
test.each([
  [/big-endian/, Buffer.from('2ELIFREP'.padEnd(200))],
  [/older than/, Buffer.from('PERFFILE'.padEnd(200))],
  [/damaged header/, Buffer.from('PERFILE2'.padEnd(200))],
  [/holds no samples/, perfData(LIBRARIES)],
  [/only a hardware trace/, perfData([record(70, [u64(0)])], { piped: true })],
  [/over 1024 events/, perfData(RECORDS, { events: tooMany })],
  [
    /over 1024 events/,
    Buffer.concat([perfData([], { piped: true }), ...tooMany.map(() => record(64, [Buffer.alloc(64)]))]),
  ],
])('a file is refused with %s', async (message, bytes) => {
  await expect(opened(bytes)).rejects.toMatchObject({ kind: 'input', message: expect.stringMatching(message) });
});

testWith(['mkfifo'])('paths that lead to a FIFO or a folder are not opened', async () => {
  const folder = scratchFolder();
  const names = ['lib.so', 'jit-7.dump', 'perf-7.map', 'jitted-7-1.so'];
  execFileSync('mkfifo', names, { cwd: folder });
  const paths = [...names.map((name) => join(folder, name)), folder, '//anon'];
  const records = paths.flatMap((path, index) => [mmap(0x1000 * (index + 1), path), sample(0x1000 * (index + 1))]);
  const profile = await opened(perfData(records), folder);
  expect(profile.events[0].samples).toBe(paths.length);
  expect(profile.functions.filter(({ listing }) => listing)).toEqual([]);
});
