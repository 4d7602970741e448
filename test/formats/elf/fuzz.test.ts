import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ElfFile, readerOf } from '../../../src/formats/elf/file.ts';
import { NativeModule } from '../../../src/runtimes/native/module.ts';
import { libraryAndCaller, shell } from '../../live/native/support.ts';
import { fuzz, fuzzTimeout } from '../../support/fuzz.ts';
import { testWith } from '../../support/toolchains.ts';

testWith(['gcc'])('a damaged ELF file is read as far as it makes sense', { timeout: fuzzTimeout }, async () => {
  // With no padding to pages, nearly every byte is one that is read.
  const folder = libraryAndCaller('-Wl,--build-id,-z,noseparate-code,-z,norelro');
  shell(folder, 'strip -o stripped caller');
  const files = ['caller', 'stripped', 'libwork.so'].map((name) => readFileSync(join(folder, name)));
  const mapping = { start: 0x10000, end: 0x12000, fileOffset: 0, path: '/a.so', buildId: null, inode: null };
  let listed = 0;
  await fuzz(files, (bytes) => {
    const elf = ElfFile.parse(readerOf(bytes));
    if (!elf) return;
    const module = new NativeModule(mapping.path, { elf, file: null }, () => elf);
    elf.buildId();
    elf.debugLink();
    module.functions.addressOf('main');
    for (let offset = 0; offset < 0x2000; offset += 8) {
      const { unit, start } = module.find(mapping, mapping.start + offset);
      if (unit.size !== null && !(mapping.start + offset - start < unit.size)) throw new Error('Outside its function');
      if (unit.identity().name && unit.body()) listed++;
      module.nameAt(offset);
      module.nameOfCell(offset);
    }
  });
  expect(listed).toBeGreaterThan(0);
});
