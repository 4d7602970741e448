import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Kallsyms } from '../../../src/formats/elf/kallsyms.ts';
import { RangeIndex } from '../../../src/formats/elf/ranges.ts';
import { addressFromHex } from '../../../src/model/address.ts';
import { libraryAndCaller, shell } from '../../live/native/support.ts';
import { scratchFolder } from '../../support/cli.ts';
import { testWith } from '../../support/toolchains.ts';
import { elfAt, functionsOf } from './support.ts';

const hex = (digits) => Number.parseInt(digits, 16);

function expectPltOfObjdump(folder, file, objdump = 'objdump') {
  const labels = [...shell(folder, `${objdump} -d ${file}`).matchAll(/^(\w+) <(\w+)@plt>:/gm)];
  const functions = functionsOf(elfAt(folder, file));
  expect(labels.length).toBeGreaterThan(1);
  for (const [, address, symbol] of labels) {
    expect(functions.at(hex(address) + 4)).toMatchObject({ start: hex(address), kind: 'plt', symbol });
  }
}

for (const flags of ['-Wl,-z,lazy', '-Wl,-z,now', '-Wl,-Ttext-segment=0x400000', '-fcf-protection -Wl,-z,ibtplt']) {
  testWith(['gcc', 'objdump'], { x64: process.arch === 'x64' })(
    `the PLT of a program linked with ${flags} is objdump's`,
    () => {
      expectPltOfObjdump(libraryAndCaller(flags), 'caller');
    },
  );
}

for (const flags of ['', '-z force-bti -z pac-plt']) {
  testWith(['aarch64-linux-gnu-ld'])(`an arm64 PLT is objdump's ${flags}`, () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'a.s'), '.globl entry\nentry: bl first\nbl second\nb third\n');
    shell(folder, `aarch64-linux-gnu-as -o a.o a.s; aarch64-linux-gnu-ld -shared ${flags} -o a.so a.o`);
    expectPltOfObjdump(folder, 'a.so', 'aarch64-linux-gnu-objdump');
  });
}

testWith(['gcc', 'nm'])("a static program's functions are nm's, and keep their bounds when it is stripped", () => {
  const folder = scratchFolder();
  shell(folder, "echo 'int main() {}' | gcc -static -x c -o whole -; strip -o stripped whole");
  const [whole, stripped] = ['whole', 'stripped'].map((file) => functionsOf(elfAt(folder, file)));
  const rows = [...shell(folder, 'nm -S whole').matchAll(/^(\w+) (\w+) [tTWi] (\S+)$/gm)];
  const names = new Set(rows.map(([, start, , name]) => `${hex(start)} ${name}`));
  const outcomes = rows.map(([, digits, size]) => {
    const start = hex(digits);
    const bounds = stripped.at(start);
    return {
      named: names.has(`${start} ${whole.at(start)?.symbol}`),
      bounded: bounds?.start === start && bounds.size === hex(size),
      symbol: bounds?.symbol,
    };
  });
  expect(rows.length).toBeGreaterThan(500);
  expect(outcomes.filter(({ named, symbol }) => !named || symbol)).toEqual([]);
  // Hand-written assembly may have no unwind information, or several entries in one.
  expect(outcomes.filter(({ bounded }) => bounded).length).toBeGreaterThan(0.95 * rows.length);
  expect(whole.at(whole.addressOf('__libc_malloc')).symbol).toBe('malloc');
});

testWith(['gcc', 'readelf'])("the build id is readelf's", () => {
  const folder = libraryAndCaller();
  expect(elfAt(folder, 'caller').buildId()).toBe(/Build ID: (\w+)/.exec(shell(folder, 'readelf -n caller'))[1]);
});

test('of nested and repeated ranges, one with the latest start covers an address', () => {
  const ranges = fc.array(fc.record({ start: fc.nat(60), size: fc.nat(30) }));
  const property = fc.property(ranges, fc.nat(90), (all, address) => {
    const index = new RangeIndex(
      Float64Array.from(all, ({ start }) => start),
      Float64Array.from(all, ({ size }) => size),
    );
    const holding = all.filter(({ start, size }) => address >= start && address < start + size);
    expect(index.covering(address)?.start ?? -Infinity).toBe(Math.max(...holding.map(({ start }) => start)));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a kernel function reaches to the next symbol, but not across the gap after a module', () => {
  const lines = [
    '0000000000001000 A per_cpu',
    'ffffffff81000000 T start',
    'ffffffff81000000 T _text',
    'ffffffff81000040 D data',
    'ffffffffc0a00000 t read\t[ext4]',
    'ffffffffc0a00100 t last\t[ext4]',
    'ffffffffc0f00000 t other\t[xfs]',
  ];
  const symbols = new Kallsyms(Buffer.from(`${lines.join('\n')}\n`));
  const at = (digits) => {
    const range = symbols.covering(addressFromHex(digits));
    return range && symbols.symbolAt(range.start);
  };
  expect(at('ffffffff8100003f')).toEqual({ name: 'start', module: null });
  expect(at('ffffffffc0a00010')).toEqual({ name: 'read', module: 'ext4' });
  expect([at('ffffffff81000040'), at('ffffffffc0b00000')]).toEqual([null, null]);
  expect(symbols.addressOf('_text')).toBe(addressFromHex('ffffffff81000000'));
});
