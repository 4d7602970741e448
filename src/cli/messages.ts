import { printableLines } from '../view/printable.ts';

/** As scripts depend on them. */
export const EXIT = { done: 0, gateFailed: 1, badInput: 2, failure: 3, interrupted: 130 } as const;

/** Prints a warning, an error or a hint on stderr. It may quote a user's text. */
export function tell(message: string): void {
  process.stderr.write(`hotasm: ${printableLines(message)}\n`);
}
