import { randomUUID } from 'node:crypto';
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { HotasmError } from '../model/errors.ts';

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file would be larger than allowed',
  EACCES: 'you may not write there',
  EPERM: 'you may not write there',
  EROFS: 'the file system is read-only',
  ENOENT: 'its folder does not exist',
  ENOTDIR: 'its folder does not exist',
  EISDIR: 'it is a folder',
};

export function whyUnwritable(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return CAUSES[code] ?? message;
}

/** Null if the file can be written, or else the reason. */
export function obstacleToWriting(path: string): string | null {
  try {
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return CAUSES.EISDIR!;
    accessSync(isStream(path) ? path : dirname(path), constants.W_OK);
    return null;
  } catch (error) {
    return whyUnwritable(error);
  }
}

/** These lead to a regular file where the shell has redirected them. */
const OPEN_DESCRIPTOR = /^\/(dev\/(stdout|stderr|fd\/\d+)|proc\/self\/fd\/\d+)$/;

/** A device, a pipe or an open descriptor, which a rename would destroy. */
function isStream(path: string): boolean {
  return OPEN_DESCRIPTOR.test(path) || statSync(path, { throwIfNoEntry: false })?.isFile() === false;
}

/** Whole, or in pieces that are made while it is written. */
export type Content = string | Uint8Array | Generator<string>;

export function piecesOf(data: Content): Iterable<string | Uint8Array> {
  return typeof data === 'string' || data instanceof Uint8Array ? [data] : data;
}

function write(path: string, data: Content, flag: string, mode?: number): void {
  const fd = openSync(path, flag, mode);
  try {
    for (const piece of piecesOf(data)) writeFileSync(fd, piece);
  } finally {
    closeSync(fd);
  }
}

/** Writes beside the final place, then moves the file to the path that `claim` returns. */
function writeThenMove(shownPath: string, folder: string, data: Content, claim: () => string, mode?: number): string {
  const temporary = join(folder, `.hotasm-${randomUUID()}`);
  try {
    write(temporary, data, 'wx', mode);
    const path = claim();
    renameSync(temporary, path);
    return path;
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    if (error instanceof HotasmError) throw error;
    throw new HotasmError(
      'failure',
      `Could not write ${shownPath}: ${whyUnwritable(error)}. Free space or choose another place.`,
    );
  }
}

/** A reader sees the old file or the whole new one, never a part. A private file stays private. */
export function replaceFile(path: string, data: Content): void {
  if (isStream(path)) {
    try {
      write(path, data, 'a');
    } catch (error) {
      throw new HotasmError('failure', `Could not write ${path}: ${whyUnwritable(error)}. Choose another place.`);
    }
    return;
  }
  const old = statSync(path, { throwIfNoEntry: false });
  const real = old ? realpathSync(path) : path;
  writeThenMove(path, dirname(real), data, () => real, old?.mode);
}

/** Writes `stem.extension`, or `stem-2.extension` and so on where that exists. Returns the path. */
export function createFile(stem: string, extension: string, data: Content): string {
  return writeThenMove(stem + extension, dirname(stem), data, () => {
    for (let number = 1; ; number++) {
      const path = number === 1 ? stem + extension : `${stem}-${number}${extension}`;
      try {
        // Claims the name, also against another hotasm.
        writeFileSync(path, '', { flag: 'wx' });
        return path;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      }
    }
  });
}
