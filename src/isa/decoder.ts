import type { Address } from '../model/address.ts';
import type { Instruction, Listing, MachineCode } from '../model/instruction.ts';
import type { OpenReader, Reader } from './architecture.ts';
import { isArch } from './facts.ts';
import { layOut } from './layout.ts';
import { decodeListing } from './listing.ts';
import { type Destination, type Reference, referencesOf, stubDestination } from './references.ts';

export interface Decoder {
  /** A fast pass. `entries` are further offsets where instructions are known to start, the sampled ones among them. */
  references(bytes: Uint8Array, address: Address, entries: readonly number[]): Reference[];
  /**
   * Where the code at `address` goes, if it is only a stub that jumps on: a PLT entry, a .NET precode, a jump stub or
   * a trampoline. `bytes` is its first 32 bytes.
   */
  stubTarget(bytes: Uint8Array, address: Address): Destination | null;
  instructions(code: MachineCode): Instruction[];
}

let arm64Reader: Promise<OpenReader> | undefined;

/** Loads the library for one architecture; null where there is none. */
export async function loadDecoder(arch: string | null): Promise<Decoder | null> {
  if (!isArch(arch)) return null;
  if (arch === 'arm64') arm64Reader ??= import('./arm64/reader.ts').then((module) => module.loadArm64Reader());
  const open = arch === 'x64' ? (await import('./x64/reader.ts')).openX64Reader : await arm64Reader!;

  function reading<Result>(bytes: Uint8Array, address: Address, read: (reader: Reader) => Result): Result {
    const reader = open(bytes, address);
    try {
      return read(reader);
    } finally {
      reader.close();
    }
  }

  return {
    references: (bytes, address, entries) =>
      reading(bytes, address, (reader) =>
        referencesOf(arch, reader, address, bytes.length, layOut(reader, bytes, address, entries)),
      ),
    stubTarget: (bytes, address) =>
      reading(bytes, address, (reader) => stubDestination(arch, reader, address, bytes.length)),
    instructions: (code) => reading(code.bytes, code.address, (reader) => decodeListing(arch, reader, code)),
  };
}

/** Calls `load` on first use of `code`, and decodes on first use of `instructions`. */
export function lazyListing(decoder: Decoder, load: () => MachineCode): Listing {
  let code: MachineCode | undefined;
  let instructions: Instruction[] | undefined;
  return {
    get code(): MachineCode {
      code ??= load();
      return code;
    },
    get instructions(): Instruction[] {
      instructions ??= decoder.instructions(this.code!);
      return instructions;
    },
  };
}
