import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { HotasmError } from '../model/errors.ts';
import type { Input } from './input.ts';

const HEAD_BYTES = 4096;
const CAUSES: Record<string, string> = {
  ENOENT: 'does not exist. Check the path.',
  ENOTDIR: 'does not exist. Check the path.',
  EACCES: 'may not be read. Check its permissions; a perf.data that root recorded belongs to root.',
  EISDIR: 'is a folder. Name a file in it.',
};

function readFrom(fd: number, buffer: Uint8Array, position: number | null): number {
  for (;;) {
    try {
      return readSync(fd, buffer, 0, buffer.length, position);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Windows ends a pipe with an error, and a pipe that the writer made non-blocking has to be waited for.
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

function inputOf(path: string, name: string, fd: number): Input {
  const status = fstatSync(fd);
  let unread = new Uint8Array(0);
  const read = (buffer: Uint8Array): number => {
    let length = Math.min(unread.length, buffer.length);
    buffer.set(unread.subarray(0, length));
    unread = unread.subarray(length);
    for (let more = 1; more > 0 && length < buffer.length; length += more) {
      more = readFrom(fd, buffer.subarray(length), null);
    }
    return length;
  };
  const head = new Uint8Array(HEAD_BYTES);
  unread = head.subarray(0, read(head));
  const readAt = (position: number, length: number): Uint8Array => {
    const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(length, status.size - position)));
    return buffer.length === 0 ? buffer : buffer.subarray(0, readFrom(fd, buffer, position));
  };
  return {
    name,
    folder: path === '-' ? null : dirname(resolve(path)),
    head: unread,
    size: status.isFile() ? status.size : null,
    read,
    readAt: status.isFile() ? readAt : null,
  };
}

/** Opens a file, or standard input for `-`, for as long as `use` runs. */
export async function withInput<T>(path: string, use: (input: Input) => Promise<T>): Promise<T> {
  const name = path === '-' ? 'Standard input' : path;
  let fd = 0;
  try {
    let input: Input;
    try {
      if (path !== '-') fd = openSync(path, 'r');
      input = inputOf(path, name, fd);
    } catch (error) {
      const { code = '', message } = error as NodeJS.ErrnoException;
      throw new HotasmError('input', `${name} ${CAUSES[code] ?? `cannot be read: ${message}`}`);
    }
    return await use(input);
  } finally {
    if (fd !== 0) closeSync(fd);
  }
}
