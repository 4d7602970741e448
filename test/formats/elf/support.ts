import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ElfFile, readerOf } from '../../../src/formats/elf/file.ts';
import { ElfFunctions } from '../../../src/formats/elf/functions.ts';

export function elfAt(...path: string[]) {
  return ElfFile.parse(readerOf(readFileSync(join(...path))));
}

export const functionsOf = (elf: ElfFile) => new ElfFunctions(elf, elf);
