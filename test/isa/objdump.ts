import { execFileSync } from 'node:child_process';
import type { Decoder } from '../../src/isa/index.ts';

export function machineCode(bytes, address = 0x10000, extra = {}) {
  const hits = { offsets: [], samples: [], percents: [[]], nsPerOp: null };
  const empty = { entries: [], targets: new Map(), constants: new Map(), scopes: [], marks: new Map() };
  return { address, bytes, hits, ...empty, ...extra };
}

export function hex(text: string) {
  return Buffer.from(text.replace(/\s/g, ''), 'hex');
}

export function operationOf({ mnemonic, prefixes, operands, flow, vectorBytes }) {
  return { mnemonic, prefixes, operands, flow, vectorBytes };
}

export function decodeOne(decoder: Decoder, bytes, address) {
  return operationOf(decoder.instructions(machineCode(bytes, address))[0]);
}

/** objdump's rows, each with its bytes in memory order and its text without the comment. */
export function objdump(program: string, args: string[]) {
  const output = execFileSync(program, ['-d', '-w', '-z', ...args], { encoding: 'latin1', maxBuffer: 2 ** 29 });
  return [...output.matchAll(/^ *([\da-f]+):\t([\da-f ]+)\t(.*)$/gm)].map(([, address, bytes, text]) => ({
    address: Number.parseInt(address, 16),
    bytes: /^\w{8}/.test(bytes) ? hex(bytes).reverse() : hex(bytes),
    text: text.replace(/\s+(# |\/\/|; ).*/, '').trim(),
  }));
}
