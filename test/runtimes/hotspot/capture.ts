// Makes a fixture: the bytes of a live JVM that the reader needs for a few addresses, and what the VM printed of them.
// npx tsx test/runtimes/hotspot/capture.ts <name> <arch> <command that starts java>...
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ProcessMemory } from '../../../src/linux/process-memory.ts';
import { heapReader } from '../../../src/runtimes/hotspot/code-heap.ts';
import { VmMemory } from '../../../src/runtimes/hotspot/memory.ts';
import { VmStructs } from '../../../src/runtimes/hotspot/structs.ts';
import { KINDS_OPTIONS, printedMethods } from './printed.ts';
import { BLOCK_BYTES, fixturePath, sourceOver } from './replay.ts';

const [name, arch, program, ...programArguments] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'hotasm-capture-'));
const source = join(import.meta.dirname, '../../live/programs/java/Kinds.java');
execFileSync('javac', ['--release', '17', '-encoding', 'UTF-8', '-d', folder, source]);

const options = ['UnlockDiagnosticVMOptions', 'DebugNonSafepoints', 'PrintInterpreter', 'PrintStubCode'].map(
  (flag) => `-XX:+${flag}`,
);
const printing = ['mixed', 'megamorphic'].map((method) => `-XX:CompileCommand=print,Kinds::${method}`);
const run = ['-Xbatch', '-Xmx64m', 'Kinds', '6000', 'wait'];
const vm = spawn(program, [...programArguments, ...options, ...KINDS_OPTIONS, ...printing, ...run], { cwd: folder });
let output = '';
vm.stdout.on('data', (chunk) => {
  output += chunk;
});
await new Promise((resolve) => vm.stderr.on('data', (chunk) => `${chunk}`.includes('ready') && resolve(null)));
await new Promise((resolve) => setTimeout(resolve, 1000));

const [, base, library] = /^(\w+)-.* (\S+libjvm\.so)$/m.exec(readFileSync(`/proc/${vm.pid}/maps`, 'utf8'));
const table = execFileSync('nm', [library], { encoding: 'utf8', maxBuffer: 1e8 });
const symbols = {};
const symbolAddress = (symbol) => {
  const value = new RegExp(`^(\\w+) \\w ${symbol}$`, 'm').exec(table)?.[1];
  if (value) symbols[symbol] = Number(`0x${base}`) + Number(`0x${value}`);
  return symbols[symbol] ?? null;
};

// Only the bytes that the reader looks at are kept; the rest of each block is zero.
const blocks = new Map();
function keep(address, byte) {
  const start = address - (address % BLOCK_BYTES);
  if (!blocks.has(start)) blocks.set(start, Buffer.alloc(BLOCK_BYTES));
  blocks.get(start)[address - start] = byte;
}
const { u8, bytes } = VmMemory.prototype;
VmMemory.prototype.u8 = function (address) {
  const byte = u8.call(this, address);
  keep(address, byte);
  return byte;
};
VmMemory.prototype.bytes = function (address, length) {
  const read = bytes.call(this, address, length);
  for (const [index, byte] of read.entries()) keep(address + index, byte);
  return read;
};

// The last compilation of each method by each compiler. Earlier ones may have been freed.
const latest = new Map(printedMethods(output).map((method) => [`${method.name} ${method.tier}`, method]));
const methods = [...latest.values()];
const printedAt = (pattern) => Number(pattern.exec(output)[1]);
const others = {
  'interpreter: imul': printedAt(/^imul +\d+ imul +\[(\w+)/m),
  call_stub: printedAt(/^StubRoutines::call_stub \[(\w+)/m),
};
const reader = sourceOver({ arch, memory: new ProcessMemory(vm.pid), symbolAddress });
reader.refresh();
for (const address of [...methods.map((method) => method.address), ...Object.values(others)]) {
  reader.find(address, Number.POSITIVE_INFINITY).unit.retain();
}
// The segment map is needed only for code that is newer than the last census.
const direct = new VmMemory(new ProcessMemory(vm.pid));
for (const heap of heapReader({ memory: direct, structs: new VmStructs(direct, symbolAddress) })(0)) {
  for (const { address } of methods) if (address >= heap.start && address < heap.end) heap.blockContaining(address);
}
vm.stdin.end();
await once(vm, 'exit');
rmSync(folder, { recursive: true });

const memory = Object.fromEntries([...blocks].map(([start, block]) => [start, block.toString('hex')]));
const fixture = { arch, runtime: reader.facts().runtime, symbols, methods, others, memory };
writeFileSync(fixturePath(name), gzipSync(JSON.stringify(fixture), { level: 9 }));
