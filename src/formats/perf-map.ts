// A perf map has one line for each piece of code, and no times: `7f3a1c004a40 1b4 name with spaces`.
import { type Address, addressFromHex } from '../model/address.ts';

export interface MapEntry {
  address: Address;
  size: number;
  symbol: string;
}

const LINE = /^(?:0x)?([0-9a-f]{1,16})[ \t]+(?:0x)?0*([0-9a-f]{1,7})[ \t]+(\S.*)$/gim;

/** Skips the lines that are not entries, as V8 writes for a name with a line break in it. */
export function parsePerfMap(text: string): MapEntry[] {
  return Array.from(text.matchAll(LINE), ([, address, size, symbol]) => ({
    address: addressFromHex(address!),
    size: Number.parseInt(size!, 16),
    symbol: symbol!.trimEnd(),
  }));
}
