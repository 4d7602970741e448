import type { Scope } from '../../model/instruction.ts';
import { identityOf } from '../shared/identity.ts';

// ././sum.c:12 (discriminator 2)
const POSITION = /^([^ :]+(?: [^ :]+){0,8}\.[\w+]+):(\d+)(?: \(discriminator \d+\))?$/;
// weigh():
const METHOD = /^(.+)\(\):$/;
// // /src/quants.c:2339    (after an instruction, with --print-line)
const POSITION_COMMENT = /\/\/ ([^ :]+):(\d+)$/;

/** Whether a line shows that its listing has source in it, and that its other prose is therefore source too. */
export function isSource(text: string): boolean {
  return /[;{}]$/.test(text) || POSITION.test(text) || METHOD.test(text);
}

/**
 * Follows the source that objdump interleaves. Before a run of instructions it prints their function and their place
 * where those change, and then some lines of source, of which the last is theirs.
 */
export class SourceTracker {
  readonly #function: Scope;
  #scope: Scope;
  #chain: readonly Scope[] | null = [];

  constructor(functionName: string) {
    this.#function = { method: functionName, file: null, line: null, bci: null, text: null };
    this.#scope = this.#function;
  }

  read(text: string): void {
    if (!text) return;
    const position = POSITION.exec(text);
    const method = METHOD.exec(text);
    if (position) this.#scope = { ...this.#scope, file: position[1]!, line: Number(position[2]), text: null };
    else if (method) this.#scope = { ...this.#function, method: identityOf(method[1]!, '').name };
    else this.#scope = { ...this.#scope, text };
    this.#chain = null;
  }

  /** The scopes of the next instruction. */
  scopes(comment: string): readonly Scope[] {
    const position = POSITION_COMMENT.exec(comment);
    if (position && this.#scope.line === null)
      return this.#chainOf({ ...this.#scope, file: position[1]!, line: Number(position[2]) });
    this.#chain ??= this.#chainOf(this.#scope);
    return this.#chain;
  }

  #chainOf(scope: Scope): readonly Scope[] {
    const outer = this.#function.method;
    // perf may name a C++ function without the parameters that objdump prints.
    if (scope.method === outer || scope.method.startsWith(`${outer}(`)) return [{ ...scope, method: outer }];
    return [scope, this.#function];
  }
}
