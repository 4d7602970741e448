import { closeSync, fstatSync, readdirSync, readlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { ProcessContext } from '../../model/code.ts';
import type { Mapping } from '../../model/events.ts';
import { attempt, openRegularFile, readInto } from './files.ts';
import { StdioBuffer, type Unflushed } from './stdio-buffer.ts';

const DUMP_PATH = /^(.*\/jit-\d+\.dump)( \(deleted\))?$/s;

/** A writer maps its jitdump as executable, only to tell profilers where it is. Null for any other mapping. */
export function dumpPathOf(mapping: Mapping): string | null {
  return DUMP_PATH.exec(mapping.path)?.[1] ?? null;
}

/** A jitdump that may still be growing, held open so that it can be deleted. */
export class DumpFile {
  /** With the bytes that the writer has not flushed. */
  size = 0;
  readonly #descriptor: number;
  readonly #stdio: StdioBuffer;
  #unflushed: Unflushed = { position: 0, bytes: new Uint8Array() };

  static open(path: string, process: ProcessContext): DumpFile | null {
    for (const candidate of placesOf(path, process)) {
      const descriptor = openRegularFile(candidate);
      if (descriptor !== null) return new DumpFile(descriptor, process);
    }
    return null;
  }

  private constructor(descriptor: number, process: ProcessContext) {
    this.#descriptor = descriptor;
    this.#stdio = new StdioBuffer(process, descriptor);
  }

  /** Takes in what has been written since. Returns whether that includes the writer's stdio buffer. */
  update(throughStdio: boolean): boolean {
    const unflushed = throughStdio ? this.#stdio.read() : null;
    this.#unflushed = unflushed ?? this.#unflushed;
    const { position, bytes } = this.#unflushed;
    this.size = Math.max(fstatSync(this.#descriptor).size, position + bytes.length);
    return unflushed !== null;
  }

  /** Fills as much of `buffer` as there is from `position` on, and returns that part. */
  read(buffer: Buffer, position: number): Buffer {
    const flushed = readInto(buffer, this.#descriptor, position).length;
    const skipped = position + flushed - this.#unflushed.position;
    if (skipped < 0) return buffer.subarray(0, flushed);
    const rest = this.#unflushed.bytes.subarray(skipped, skipped + buffer.length - flushed);
    buffer.set(rest, flushed);
    return buffer.subarray(0, flushed + rest.length);
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

function* placesOf(path: string, { memory, pid, searchFolders }: ProcessContext): Generator<string> {
  // A copy beside an imported file was made with it, while the recorded path may hold a later run's dump.
  for (const folder of searchFolders) yield join(folder, basename(path));
  if (memory) yield `/proc/${pid}/root${path}`;
  yield path;
  if (!memory) return;
  for (const name of attempt(() => readdirSync(`/proc/${pid}/fd`)) ?? []) {
    const link = `/proc/${pid}/fd/${name}`;
    if (attempt(() => readlinkSync(link)) === `${path} (deleted)`) yield link;
  }
}
