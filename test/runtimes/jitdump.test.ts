import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parsePerfMap } from '../../src/formats/perf-map.ts';
import { anyRuntime } from '../../src/runtimes/generic/index.ts';
import { DumpReader } from '../../src/runtimes/shared/dump-reader.ts';
import { openRegularFile } from '../../src/runtimes/shared/files.ts';
import { scratchFolder } from '../support/cli.ts';
import { header, lines, load, move, sourceOf } from './jitdumps.ts';

const SECOND = 1e9;
const nameAt = (source, address, time) => source.find(address, time)?.unit.identity().name ?? null;

test('code is found by address and time, and where it has moved to', () => {
  const records = [load(10 * SECOND, 0x1000, 64, 'old'), load(20 * SECOND, 0x1020, 64, 'new')];
  const source = sourceOf(anyRuntime, Buffer.concat([header(), ...records, move(30 * SECOND, 0x1020, 0x5000, 64)]));
  expect([5, 15, 25, 35].map((time) => nameAt(source, 0x1030, time * SECOND))).toEqual([null, 'old', 'new', null]);
  expect(source.find(0x5004, 35 * SECOND)).toMatchObject({ start: 0x5000, unit: { address: 0x1020 } });
});

test('a dump that arrives a byte at a time gives the loads of the whole', () => {
  const whole = Buffer.concat([
    header(),
    lines(0x1000, [[0, 1, 1, 'a']]),
    load(1, 0x1000, 9, 'a'),
    load(2, 0x2000, 5, 'b'),
  ]);
  const file = { size: 0, read: (_, position) => whole.subarray(position, file.size) };
  const seen = [];
  const reader = new DumpReader(file, ({ address, debug }) => seen.push([address, debug !== null]));
  while (file.size++ < whole.length) reader.advance();
  expect(seen).toEqual([
    [0x1000, true],
    [0x2000, false],
  ]);
});

test('lines may repeat the file before them by a mark', () => {
  const entries = [
    [0, 3, 0, 'a.src'],
    [4, 9, 0, Buffer.of(0xff)],
  ];
  const source = sourceOf(anyRuntime, Buffer.concat([header(), lines(0x1000, entries), load(1, 0x1000, 8, 'f')]));
  expect(source.find(0x1000, 2).unit.body().scopes).toMatchObject([
    { start: 0, end: 4, scopes: [{ file: 'a.src', line: 3 }] },
    { start: 4, end: 8, scopes: [{ file: 'a.src', line: 9 }] },
  ]);
});

test.each([
  ['is cut short', load(2, 0x2000, 8, 'b').subarray(0, -1)],
  ['is damaged at byte 106', Buffer.alloc(100)],
])('a dump that %s keeps what came before, says so, and is not deleted', (note, tail) => {
  const folder = scratchFolder();
  const source = sourceOf(anyRuntime, Buffer.concat([header(), load(1, 0x1000, 8, 'a'), tail]), { folder });
  expect([nameAt(source, 0x1000, 3), nameAt(source, 0x2000, 3)]).toEqual(['a', null]);
  source.close();
  expect(source.facts().notes).toEqual([expect.stringContaining(note)]);
  expect(existsSync(join(folder, 'jit-7.dump'))).toBe(true);
});

test('with times from the CPU counter, only an address that held one function is named', () => {
  const records = [load(9e15, 0x1000, 8, 'a'), load(9e15, 0x2000, 8, 'b'), load(9e15 + 1, 0x2000, 8, 'c')];
  const source = sourceOf(anyRuntime, Buffer.concat([header(1), ...records]));
  expect([nameAt(source, 0x1000, 1), nameAt(source, 0x2000, 1)]).toEqual(['a', null]);
  expect(source.facts().notes.join()).toContain("not on the samples' clock");
});

test('a file that is no jitdump names nothing', () => {
  expect(sourceOf(anyRuntime, Buffer.alloc(200, 'text')).facts().notes.join()).toContain(
    'is not a little-endian jitdump',
  );
});

test('a FIFO in the place of a dump is not opened', () => {
  const path = join(scratchFolder(), 'jit-7.dump');
  execFileSync('mkfifo', [path]);
  expect(openRegularFile(path)).toBeNull();
});

test('a perf map may have prefixes, CRLF, spaces in names and stray lines', () => {
  expect(parsePerfMap('0x7F00 0x0000001a a b \r\nrest of a name\n1000 20 c\n')).toEqual([
    { address: 0x7f00, size: 0x1a, symbol: 'a b' },
    { address: 0x1000, size: 0x20, symbol: 'c' },
  ]);
});
