// Opens a perf.data as its description and a stream of the bytes of its records.
import { closeSync, fstatSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ReadAt } from '../../formats/elf/file.ts';
import { Description } from '../../formats/perf-file/description.ts';
import { isPipeMode, PIPE_HEADER_BYTES, readFileHeader } from '../../formats/perf-file/header.ts';
import { RecordStream } from '../../formats/perf-file/record-stream.ts';
import { HotasmError } from '../../model/errors.ts';
import { readInto } from '../../runtimes/shared/files.ts';
import type { Input } from '../input.ts';

const PIECE_BYTES = 2 ** 20;

export interface Source {
  /** As far as it is known before the samples are read. */
  description: Description;
  /** The description is among the records, and may grow. */
  piped: boolean;
  /** The header shows that the file's end is missing. */
  cut: boolean;
  /** The first piece of the records. */
  first: Uint8Array;
  /** Empty at the end. It overwrites the piece before it. */
  next(): Uint8Array;
  close(): void;
}

export function openSource(input: Input): Source {
  if (isPipeMode(input.name, input.head)) return openPiped(input);
  const buffer = Buffer.allocUnsafe(PIECE_BYTES);
  if (input.readAt) return openFile(input.name, input.readAt, input, buffer, () => {});
  // A file's build ids come after its samples, so one that arrives through a pipe is stored first.
  const descriptor = storedCopy(input, buffer);
  try {
    const { size } = fstatSync(descriptor);
    const readAt: ReadAt = (position, length) =>
      readInto(Buffer.allocUnsafe(Math.max(0, Math.min(length, size - position))), descriptor, position);
    let position = 0;
    const read = (into: Uint8Array): number => {
      const { length } = readInto(into as Buffer, descriptor, position);
      position += length;
      return length;
    };
    return openFile(input.name, readAt, { read }, buffer, () => closeSync(descriptor));
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
}

function openPiped(input: Input): Source {
  const buffer = Buffer.allocUnsafe(PIECE_BYTES);
  const next = (): Uint8Array => buffer.subarray(0, input.read(buffer));
  const first = next().subarray(PIPE_HEADER_BYTES);
  const description = new Description();
  new RecordStream((view, start, end) => description.addRecord(view, start, end)).push(first);
  return { description, piped: true, cut: false, first, next, close: () => {} };
}

function openFile(
  name: string,
  readAt: ReadAt,
  stream: Pick<Input, 'read'>,
  buffer: Buffer,
  close: () => void,
): Source {
  const { description, dataOffset, dataSize, cut } = readFileHeader(name, readAt);
  let position = 0;
  const readUpTo = (end: number): Uint8Array => {
    const length = stream.read(buffer.subarray(0, Math.max(0, end - position)));
    position += length;
    return buffer.subarray(0, length);
  };
  while (readUpTo(dataOffset).length > 0);
  const next = (): Uint8Array => readUpTo(dataOffset + (dataSize ?? Number.POSITIVE_INFINITY));
  return { description, piped: false, cut, first: next(), next, close };
}

/** The copy has no name, so nothing is left of it however the process ends. */
function storedCopy(input: Input, buffer: Buffer): number {
  let descriptor: number | undefined;
  try {
    const folder = mkdtempSync(join(tmpdir(), 'hotasm-'));
    descriptor = openSync(join(folder, 'perf.data'), 'w+');
    rmSync(folder, { recursive: true });
    for (let length = input.read(buffer); length > 0; length = input.read(buffer)) {
      writeFileSync(descriptor, buffer.subarray(0, length));
    }
    return descriptor;
  } catch (error) {
    if (descriptor !== undefined) closeSync(descriptor);
    const cause = (error as NodeJS.ErrnoException).code;
    throw new HotasmError(
      'failure',
      `Cannot keep a copy of the input in ${tmpdir()} (${cause}). Name the file instead.`,
    );
  }
}
