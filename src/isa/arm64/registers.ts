import type { Register } from '../../model/operation.ts';

export const LETTER_BYTES: Readonly<Record<string, number>> = { b: 1, h: 2, s: 4, d: 8, q: 16 };

const registers = new Map<string, Register>();

function define(name: string, family: string, kind: Register['kind'], bytes: number | null): void {
  registers.set(name, { name, family, kind, bytes });
}

for (let n = 0; n < 32; n++) {
  const number = n < 31 ? n : 'zr';
  define(`x${number}`, `x${number}`, 'general', 8);
  define(`w${number}`, `x${number}`, 'general', 4);
  for (const [letter, bytes] of Object.entries(LETTER_BYTES)) define(letter + n, `v${n}`, 'vector', bytes);
  define(`v${n}`, `v${n}`, 'vector', 16);
  // The width of an SVE register is the machine's choice.
  define(`z${n}`, `v${n}`, 'vector', null);
  if (n < 16) define(`p${n}`, `p${n}`, 'mask', null);
}
define('sp', 'sp', 'general', 8);
define('wsp', 'sp', 'general', 4);
for (const [alias, name] of Object.entries({ fp: 'x29', lr: 'x30', ip0: 'x16', ip1: 'x17' }))
  registers.set(alias, registers.get(name)!);

export function registerNamed(name: string): Register | null {
  return registers.get(name) ?? null;
}
