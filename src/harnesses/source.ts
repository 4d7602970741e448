import { basename } from 'node:path';
import { HotasmError } from '../model/errors.ts';

/** Blanks the Markdown fences around code that was copied from a comment. Its lines keep their numbers. */
export function withoutFences(source: string): string {
  const text = source.trimEnd();
  // A byte order mark is three characters in a file that was read byte for byte.
  const opening = /^((?:\xEF\xBB\xBF)?\s*)```[\w#]*(?=[ \t]*\r?\n)/;
  return opening.test(text) ? text.replace(opening, '$1').replace(/```$/, '') : source;
}

export function buildFailure(path: string, errors: string): HotasmError {
  return new HotasmError('failure', `${basename(path)} does not build:\n${errors}`);
}
