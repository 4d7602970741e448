// Writes small jitdumps, and stands in for the process of an imported recording.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/cli.ts';

const bytesOf = (length) => (value) => Buffer.from(new BigUint64Array([BigInt(value)]).buffer, 0, length);
const [u32, u64] = [bytesOf(4), bytesOf(8)];
const text = (value) => Buffer.concat([Buffer.from(value), Buffer.of(0)]);

function record(kind, time, ...parts) {
  const body = Buffer.concat(parts);
  return Buffer.concat([u32(kind), u32(16 + body.length), u64(time), body]);
}

export const header = (flags = 0) => Buffer.concat([...[0x4a695444, 1, 40, 62, 0, 7].map(u32), u64(0), u64(flags)]);

export const load = (time, address, size, symbol, code = Buffer.alloc(size, 0x90)) =>
  record(0, time, ...[0, address, address, size, 0].map(u64), text(symbol), code);

export const move = (time, from, to, size) => record(1, time, ...[0, to, from, to, size, 0].map(u64));

/** Each entry is `[offset, line, column, file]`. */
export const lines = (address, entries) =>
  record(
    2,
    0,
    u64(address),
    u64(entries.length),
    ...entries.flatMap(([offset, line, column, file]) => [u64(address + offset), u32(line), u32(column), text(file)]),
  );

/** The source that a runtime makes of these bytes as the dump of process 7. `files` are the readable scripts. */
export function sourceOf(runtime, dump: Buffer, { files = {}, folder = scratchFolder(), program = '//anon' } = {}) {
  writeFileSync(join(folder, 'jit-7.dump'), dump);
  const mappings = [program, '/gone/jit-7.dump'].map((path) => ({ start: 0, end: 1, fileOffset: 0, path }));
  const source = runtime.detect(mappings[0], {
    pid: 7,
    monotonic: true,
    memory: null,
    mappings,
    ownSources: [],
    launched: false,
    searchFolders: [folder],
    symbolAddress: () => null,
    readSource: (path) => files[path] ?? null,
  });
  source.refresh(0);
  return source;
}
