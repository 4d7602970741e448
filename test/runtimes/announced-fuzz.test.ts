import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parsePerfMap } from '../../src/formats/perf-map.ts';
import { dotnet } from '../../src/runtimes/dotnet/index.ts';
import { generatedIdentity } from '../../src/runtimes/generated-identity.ts';
import { anyRuntime } from '../../src/runtimes/generic/index.ts';
import { v8 } from '../../src/runtimes/v8/index.ts';
import { scratchFolder } from '../support/cli.ts';
import { fuzz, fuzzTimeout } from '../support/fuzz.ts';
import { header, lines, load, move, sourceOf } from './jitdumps.ts';

const SYMBOLS = [
  'JS:* /app/out/main.js:1:11',
  "RegExp.> src: 'a|b' flags: 'g'",
  'instance !0 [Lib] N.Map`2+<>c[System.Guid,System.Int32[]]::<Add>b__1_0(!0,class A`1<!!0>&)[OptimizedTier1]',
  'stub<3> GenerateResolveStub<GenerateResolveStub>',
];
const ADDRESSES = SYMBOLS.map((_, index) => 0x1000 * (index + 1));
const entries = [0x40, 0x48, 0x50].map((offset) => [offset, 1, offset - 0x2c, '/app/out/main.js']);
const dump = Buffer.concat([
  header(),
  ...SYMBOLS.flatMap((symbol, index) => [lines(ADDRESSES[index], entries), load(index, ADDRESSES[index], 24, symbol)]),
  move(9, ADDRESSES[1], ADDRESSES[2], 24),
]);
const script = 'const f = (x) => { return [x].map((y) => y * 2 + x); };\n//# sourceMappingURL=main.js.map';
const map = JSON.stringify({ version: 3, sources: ['../main.ts'], sourcesContent: ['a\nb'], mappings: 'AAAA,UACA' });
const files = { '/app/out/main.js': script, '/app/out/main.js.map': map };

/** Returns how many scopes it found. */
function readAll(source) {
  const units = ADDRESSES.flatMap((address) => source.find(address, 100)?.unit ?? []);
  const scopes = units.flatMap((unit) => (unit.identity() && unit.body()?.scopes) ?? []);
  source.close();
  source.facts();
  return scopes.length;
}

test.each([
  ['V8', v8, '/bin/node'],
  ['.NET', dotnet, '/x/libcoreclr.so'],
  ['any other', anyRuntime, '//anon'],
])(
  'a damaged jitdump of %s never crashes',
  async (_, runtime, program) => {
    const folder = scratchFolder();
    const { refused } = await fuzz([dump], (bytes) => readAll(sourceOf(runtime, bytes, { files, folder, program })));
    expect(refused).toBe(0);
  },
  fuzzTimeout,
);

test.each(Object.keys(files))(
  'a damaged %s never crashes',
  async (path) => {
    const options = { folder: scratchFolder(), program: '/bin/node' };
    const read = (bytes) => readAll(sourceOf(v8, dump, { ...options, files: { ...files, [path]: bytes.toString() } }));
    expect(read(files[path])).toBe(3);
    expect((await fuzz([Buffer.from(files[path])], read)).refused).toBe(0);
  },
  fuzzTimeout,
);

test(
  'a damaged perf map never crashes',
  async () => {
    const text = SYMBOLS.map((symbol, index) => `${ADDRESSES[index].toString(16)} 18 ${symbol}\n`).join('');
    expect(parsePerfMap(text)).toHaveLength(SYMBOLS.length);
    const folder = scratchFolder();
    const { refused } = await fuzz([Buffer.from(text)], (bytes) => {
      for (const { symbol } of parsePerfMap(bytes.toString())) generatedIdentity(symbol);
      writeFileSync(join(folder, 'perf-7.map'), bytes);
      readAll(sourceOf(dotnet, header(), { folder, program: '/x/libcoreclr.so' }));
    });
    expect(refused).toBe(0);
  },
  fuzzTimeout,
);
