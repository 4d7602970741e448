import { createRequire } from 'node:module';
import { viewOf } from '../../model/address.ts';
import type { Operation } from '../../model/operation.ts';
import { type OpenReader, opaqueOperation, type Step } from '../architecture.ts';
import { parseArm64 } from './parse.ts';
import { stepOfWord } from './step.ts';

/** The part of the library that is used; it ships no types. */
interface CapstoneModule {
  ARCH_ARM64: number;
  MODE_LITTLE_ENDIAN: number;
  Capstone: new (
    arch: number,
    mode: number,
  ) => {
    disasm_iter(
      bytes: Uint8Array,
      address: number,
      visit: (found: { mnemonic: string; op_str: string }) => void,
    ): number;
  };
}

export async function loadArm64Reader(): Promise<OpenReader> {
  const library: CapstoneModule = await createRequire(import.meta.url)('@alexaltea/capstone-js')();
  const capstone = new library.Capstone(library.ARCH_ARM64, library.MODE_LITTLE_ENDIAN);
  const operations = new Map<number, Operation>();

  function disassemble(bytes: Uint8Array, word: number, { flow }: Step): Operation {
    let operation: Operation | undefined;
    capstone.disasm_iter(bytes, 0, ({ mnemonic, op_str }) => {
      operation = parseArm64(`${mnemonic} ${op_str}`.trim()) ?? opaqueOperation(mnemonic, op_str, flow);
    });
    return operation ?? parseArm64(`.inst ${word}`)!;
  }

  return (bytes, address) => {
    const view = viewOf(bytes);

    function step(offset: number): Step {
      if (offset + 4 <= bytes.length) return stepOfWord(view.getUint32(offset, true), offset, address);
      return { length: bytes.length - offset, flow: 'trap', kind: 'invalid', use: 'none', at: 0, bytes: 0 };
    }

    function operation(offset: number): Operation {
      const found = step(offset);
      if (found.kind === 'invalid') return opaqueOperation('(bad)', '', 'trap');
      const word = view.getUint32(offset, true);
      let parsed = operations.get(word);
      if (!parsed) {
        parsed = disassemble(bytes.subarray(offset, offset + 4), word, found);
        operations.set(word, parsed);
      }
      if (parsed.operands.at(-1)?.kind !== 'address') return parsed;
      return { ...parsed, operands: parsed.operands.with(-1, { kind: 'address', address: address + found.at }) };
    }

    return { step, operation, close: () => {} };
  };
}
