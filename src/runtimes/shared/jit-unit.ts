import type { Address } from '../../model/address.ts';
import type { CodeBody, CodeUnit, Located, Memory } from '../../model/code.ts';
import type { Identity } from '../../model/profile.ts';
import { generatedIdentity } from '../generated-identity.ts';

/** One piece of code as a jitdump or a perf map announced it. */
export interface Announced {
  address: Address;
  size: number;
  symbol: string;
  bytes: Uint8Array | null;
  /** The whole debug record. */
  lines: Buffer | null;
}

/** What differs between the runtimes that announce their code. */
export interface Dialect {
  /** Null for a symbol that is not in this runtime's style. */
  identity(symbol: string): Identity | null;
  /** What the runtime knows beyond the bytes. */
  body?(unit: JitUnit, bytes: Uint8Array): CodeBody;
}

export class JitUnit implements CodeUnit {
  readonly named = true;
  readonly keepsFramePointer = true;
  readonly address: Address;
  readonly size: number;
  readonly symbol: string;
  readonly lines: Buffer | null;
  readonly #dialect: Dialect;
  readonly #memory: Memory | null;
  #bytes: Uint8Array | null;
  #identity: Identity | undefined;

  constructor({ address, size, symbol, bytes, lines }: Announced, dialect: Dialect, memory: Memory | null) {
    this.address = address;
    this.size = size;
    this.symbol = symbol;
    this.lines = lines;
    // .NET announces some stubs before it has written them.
    this.#bytes = bytes?.some((byte) => byte !== 0) ? bytes : null;
    this.#dialect = dialect;
    this.#memory = memory;
  }

  identity(): Identity {
    this.#identity ??= this.#dialect.identity(this.symbol) ?? generatedIdentity(this.symbol);
    return this.#identity;
  }

  covers(address: Address): boolean {
    return address >= this.address && address < this.address + this.size;
  }

  holds(bytes: Uint8Array | null): boolean {
    return bytes !== null && this.#bytes !== null && Buffer.compare(bytes, this.#bytes) === 0;
  }

  retain(): void {
    // Stubs are patched after they are announced.
    if (this.#bytes && this.identity().source !== 'stubs') return;
    this.#bytes = this.#memory?.read(this.address, this.size) ?? this.#bytes;
  }

  body(): CodeBody | null {
    return this.#bytes && (this.#dialect.body?.(this, this.#bytes) ?? { bytes: this.#bytes });
  }
}

/** For code that stays where it is for as long as its process lives. */
export function locatedAlways(unit: JitUnit): Located {
  return { unit, start: unit.address, from: Number.NEGATIVE_INFINITY, until: Number.POSITIVE_INFINITY };
}
