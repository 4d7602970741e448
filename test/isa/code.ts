import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Decoder, formatOperation, loadDecoder } from '../../src/isa/index.ts';

export const decoders = { x64: await loadDecoder('x64'), arm64: await loadDecoder('arm64') };
export const BINUTILS = { x64: 'x86_64-linux-gnu-', arm64: 'aarch64-linux-gnu-' };
export const START = 0x10000;

export function machineCode(bytes, address = START, extra = {}) {
  const hits = { offsets: [], samples: [], percents: [[]], nsPerOp: null };
  const empty = { entries: [], targets: new Map(), constants: new Map(), scopes: [], marks: new Map() };
  return { address, bytes, hits, ...empty, ...extra };
}

export function hex(text: string) {
  return Buffer.from(text.replace(/\s/g, ''), 'hex');
}

export function decodeOne(decoder: Decoder, bytes, address) {
  const { mnemonic, prefixes, operands, flow, vectorBytes } = decoder.instructions(machineCode(bytes, address))[0];
  return { mnemonic, prefixes, operands, flow, vectorBytes };
}

export function textOf(arch, operation, syntax = 'intel') {
  return formatOperation(arch, operation, { syntax })
    .map(({ text }) => text)
    .join('');
}

/** The bytes that the GNU assembler makes of the source, linked to run at START. */
export function assemble(arch, source: string) {
  const folder = mkdtempSync(join(tmpdir(), 'hotasm-test-'));
  const run = (program, args, input) => execFileSync(BINUTILS[arch] + program, args, { cwd: folder, input });
  try {
    const header = arch === 'x64' ? '.intel_syntax noprefix' : '.arch armv8.6-a+sve2';
    run('as', ['-o', 'code.o'], `${header}\n.globl _start\n_start:\n${source}\n`);
    run('ld', [`-Ttext=${START.toString(16)}`, '-o', 'code', 'code.o']);
    run('objcopy', ['-O', 'binary', '-j', '.text', 'code', 'code.bin']);
    return readFileSync(join(folder, 'code.bin'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
