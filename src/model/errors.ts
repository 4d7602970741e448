/** `input` is bad usage or a bad file (exit code 2); `failure` is the program, its build or the machine (3). */
export type ErrorKind = 'input' | 'failure';

/** A problem that the user can act on. The message names the cause and the remedy, and is shown with no stack trace. */
export class HotasmError extends Error {
  override readonly name = 'HotasmError';
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string) {
    super(message);
    this.kind = kind;
  }
}
