import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { Metadata } from '../../../src/runtimes/dotnet/metadata.ts';
import { fuzz } from '../../support/fuzz.ts';
import { testWith } from '../../support/toolchains.ts';
import { workload } from './support.ts';

/** The first types and methods, or null where the reader refuses the image. */
function namesIn(image: Buffer) {
  const rows = (count) => Array.from({ length: count }, (_, index) => index + 1);
  try {
    const metadata = new Metadata((offset, length) => image.readUIntLE(offset, length), false);
    return {
      types: rows(5).map((row) => metadata.typeName(row)),
      methods: rows(15).map((row) => metadata.method(row)),
    };
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}

testWith(['dotnet'])("an assembly's names are read, and a damaged one is refused", async () => {
  const image = readFileSync(workload('shares', 0)[1]);
  const { types, methods } = namesIn(image);
  expect(types).toEqual(expect.arrayContaining(['Program', 'Work']));
  expect(methods).toContainEqual({ name: 'Shares', hasParameters: false });
  expect(methods).toContainEqual({ name: 'Heavy', hasParameters: true });
  expect((await fuzz([image], namesIn)).refused).toBe(0);
});
