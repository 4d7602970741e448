import { stripVTControlCharacters } from 'node:util';
import type { Input } from '../input.ts';
import { MAX_LINE_LENGTH, MAX_TEXT_BYTES, pastLimit } from './limits.ts';

const CHUNK_BYTES = 2 ** 16;

// [info] # Fork: 1 of 1                        (sbt and Maven)
// 2025-03-01T10:00:00.1234567Z # Fork: 1 of 1  (a GitHub Actions log)
// > # Fork: 1 of 1                             (a quotation)
const LOG_PREFIX = /^(?:\d{4}-\d\d-\d\dT[\d:.]+Z ?)?(?:> ?){0,8}(?:\[(?:info|INFO)\] ?)?/;

// &apos;()Z&apos; in &apos;com/acme/Max&apos;
const ENTITY = /&(apos|#39|quot|lt|gt|nbsp|amp);/g;
const CHARACTERS: Record<string, string> = { apos: "'", '#39': "'", quot: '"', lt: '<', gt: '>', nbsp: ' ', amp: '&' };

/** Gives each line that is not blank, with its number, and without what terminals, logs and web pages added. */
export function readLines(input: Input, visit: (line: string, number: number) => void): void {
  const mark = Buffer.from(input.head.subarray(0, 2)).toString('hex');
  const decoder = new TextDecoder({ fffe: 'utf-16le', feff: 'utf-16be' }[mark] ?? 'utf-8');
  const chunk = new Uint8Array(CHUNK_BYTES);
  let unfinished = '';
  let number = 0;
  for (let total = 0, length = -1; length !== 0; ) {
    length = input.read(chunk);
    total += length;
    if ((input.size ?? total) > MAX_TEXT_BYTES) throw pastLimit(input.name, 'has more than 1 GiB of text');
    const lines = decoder.decode(chunk.subarray(0, length), { stream: length > 0 }).split('\n');
    lines[0] = unfinished + lines[0];
    if (lines[0].length > MAX_LINE_LENGTH) throw pastLimit(input.name, 'has a line of more than 16 Mi characters');
    if (length > 0) unfinished = lines.pop()!;
    for (const line of lines) {
      number++;
      for (const part of line.split('\r')) {
        const text = cleaned(part).trimEnd();
        if (text) visit(text, number);
      }
    }
  }
}

function cleaned(line: string): string {
  let text = (line.includes('\x1b') ? stripVTControlCharacters(line) : line).replace(LOG_PREFIX, '');
  if (text.includes('&')) text = text.replace(ENTITY, (_, name: string) => CHARACTERS[name]!);
  return text.replace(/[\t\u00a0]/g, ' ');
}

/** Reads `12.5` and `12,5`. */
export function decimal(text: string): number {
  return Number(text.replace(',', '.'));
}

export function squeezed(line: string): string {
  return line.replace(/ {2,}/g, ' ').trim();
}

/** A piece of a line keeps the whole chunk that it was cut from alive. This is a copy that does not. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}
