import { getSystemErrorName } from 'node:util';
import koffi from 'koffi';

/** The C library that Node itself runs on, whether glibc or musl. */
export const libc = koffi.load(null);

/** A failed system call. `code` is the errno's name, as in Node's own errors. */
export class SystemError extends Error {
  readonly code: string;

  constructor(call: string) {
    const code = getSystemErrorName(-koffi.errno());
    super(`${call} failed with ${code}`);
    this.code = code;
  }
}

/** The result of a call that returns -1 on failure. */
export function checked(call: string, result: number): number {
  if (result === -1) throw new SystemError(call);
  return result;
}

export const pageSize: number = libc.func('int getpagesize()')();
