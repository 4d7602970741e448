// The decoders against objdump, on the C library of each architecture. libmvec brings AVX-512.
import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { expect } from 'vitest';
import { parseOperation } from '../../src/isa/index.ts';
import { testWith } from '../support/toolchains.ts';
import { BINUTILS, decodeOne, decoders, machineCode, textOf } from './code.ts';
import { functionsOf, objdump } from './objdump.ts';

const LIBRARIES = [
  ['x64', '/lib/x86_64-linux-gnu/libc.so.6'],
  ['x64', '/lib/x86_64-linux-gnu/libmvec.so.1'],
  ['arm64', '/usr/aarch64-linux-gnu/lib/libc.so.6'],
];

/** One row for each shape of text, since the rest differ only in numbers and registers. */
function distinct(rows) {
  const shapeOf = (text) =>
    text.replace(/<.*/, '').replace(/\b(0x)?[\da-f]{4,}\b|(?<=mm|\b[rxwvq])\d+/g, (digits) => digits.length);
  return [...new Map(rows.map((row) => [shapeOf(row.text), row])).values()];
}

for (const [arch, file] of LIBRARIES) {
  const program = `${BINUTILS[arch]}objdump`;
  const test = testWith([program, 'readelf'], { [file]: existsSync(file) });

  test(`instruction boundaries equal objdump's in ${file}`, () => {
    const functions = functionsOf(program, file);
    const wrong = functions.filter((rows) => {
      const start = rows[0].address;
      const listed = decoders[arch].instructions(machineCode(Buffer.concat(rows.map((row) => row.bytes)), start));
      // A branch may enter an instruction behind its `lock`, which is then a row of its own.
      const ours = listed.filter((row, at) => row.offset !== listed[at - 1]?.offset + 1 || listed[at - 1].length === 1);
      const offsets = rows.map((row) => row.address - start);
      const filler = rows.slice(ours.length).every((row) => /nop|int3|hlt|xchg +%ax/.test(row.text));
      return !filler || ours.some((row, at) => row.offset !== offsets[at]);
    });
    expect(functions.length).toBeGreaterThan(300);
    expect(wrong.map((rows) => rows[0].address.toString(16))).toEqual([]);
  });

  for (const syntax of arch === 'x64' ? ['intel', 'att', 'suffix'] : ['intel'])
    test(`bytes, objdump's text and our own text give one operation in ${file} (${syntax})`, () => {
      const rows = distinct(objdump(program, [...(arch === 'x64' ? ['-M', syntax] : []), file]));
      const ourSyntax = syntax === 'intel' ? 'intel' : 'att';
      // objdump joins `fwait` to the instruction after it.
      const comparable = rows.filter(({ text, bytes }) => !/^\.|^udf/.test(text) && bytes[0] !== 0x9b);
      const wrong = comparable.filter(({ bytes, address, text }) => {
        const decoded = decodeOne(decoders[arch], bytes, address);
        return [text, textOf(arch, decoded, ourSyntax)].some(
          (spelled) => !isDeepStrictEqual(parseOperation(arch, spelled, ourSyntax), decoded),
        );
      });
      expect(comparable.length).toBeGreaterThan(2000);
      expect(wrong.map(({ text }) => text)).toEqual([]);
    });
}
