import { HotasmError } from '../../model/errors.ts';

export const MAX_TEXT_BYTES = 2 ** 30;
/** A report whose line breaks were lost is one line. */
export const MAX_LINE_LENGTH = 2 ** 24;
/** One instruction, heading or table row. Longer ones count as unread. */
export const MAX_ROW_LENGTH = 2 ** 13;
export const MAX_ROWS = 4_000_000;
export const MAX_EVENTS = 32;

export function pastLimit(name: string, what: string): HotasmError {
  return new HotasmError('input', `${name} ${what}, which is past hotasm's limit. Open a part of it.`);
}
