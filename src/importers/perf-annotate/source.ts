import type { Scope } from '../../model/instruction.ts';
import type { SourceFiles } from '../../symbolize/source-files.ts';
import { identityOf } from '../shared/identity.ts';

// ././sum.c:12 (discriminator 2)
export const POSITION = /^([^ :]+(?: [^ :]+){0,8}\.[\w+]+):(\d+)(?: \(discriminator \d+\))?$/;
// weigh():
const METHOD = /^(.+)\(\):$/;
// // /src/quants.c:2339    (after an instruction, with --print-line)
const POSITION_COMMENT = /\/\/ ([^ :]+):(\d+)$/;

/** Whether a line shows that its listing has source in it, and that its other prose is therefore source too. */
export function isSource(text: string): boolean {
  return (
    /(?:[;{]|(?<!\{(?:%?k\d|z|1to\d+|[a-z-]*sae)|\.\d*[bhsd])\})$/.test(text) ||
    POSITION.test(text) ||
    METHOD.test(text)
  );
}

/**
 * Follows the source that objdump interleaves. Before a run of instructions it prints their function and their place
 * where those change, and then some lines of source, of which the last is theirs.
 */
export class SourceTracker {
  readonly #function: Scope;
  readonly #sources: SourceFiles | null;
  #scope: Scope;
  #chain: readonly Scope[] | null = [];

  constructor(functionName: string, sources: SourceFiles | null) {
    this.#sources = sources;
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

  #chainOf(printed: Scope): readonly Scope[] {
    const { file, line, text } = printed;
    const scope = { ...printed, text: (file && line && this.#sources?.line(file, line)) || text };
    const outer = this.#function.method;
    // Either may be named without its parameters or its namespace.
    const [own, bare] = [outer, scope.method].map((name) => `.${name.split('(', 1)[0]}`);
    if (own!.endsWith(bare!)) return [{ ...scope, method: outer }];
    return [scope, this.#function];
  }
}
