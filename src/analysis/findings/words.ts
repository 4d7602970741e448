import type { Loop } from '../loops.ts';

/** `1 byte`, `2 bytes` */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** The start of a sentence: `The loop has 2 bounds checks`, `The hot path has a division`. */
export function has(loop: Loop | null, count: number, noun: string): string {
  const things = count === 1 ? `${/^[aeiou]/.test(noun) ? 'an' : 'a'} ${noun}` : counted(count, noun);
  return `The ${loop ? 'loop' : 'hot path'} has ${things}`;
}
