import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importText } from '../../../src/importers/text.ts';
import { formatOperation } from '../../../src/isa/index.ts';

export function fixture(name: string) {
  return readFileSync(join(import.meta.dirname, 'fixtures', `${name}.txt`), 'utf8');
}

export function inputOf(content: string | Uint8Array, name = 'report.txt') {
  const bytes = Buffer.from(content);
  let position = 0;
  const read = (buffer) => {
    const length = bytes.copy(buffer, 0, position);
    position += length;
    return length;
  };
  return { name, folder: null, head: bytes.subarray(0, 4096), size: bytes.length, read, readAt: null };
}

export function profilesIn(content: string | Uint8Array, options = {}) {
  return importText(inputOf(content), options).profiles;
}

/** In Intel syntax. A jump shows the row that it goes to, and a call its callee. */
export function codeOf(instruction, arch = 'x64') {
  const target = instruction.targetIndex === null ? instruction.target : `row ${instruction.targetIndex}`;
  const tokens = formatOperation(arch, instruction, { syntax: 'intel', target });
  return tokens.map(({ text }) => text).join('');
}

/** What must not depend on how a report was passed on. */
export function essenceOf(profiles) {
  return profiles.map(({ name, arch, events, sources, benchmark, functions }) => ({
    name,
    arch,
    events,
    sources: sources.map(({ percent }) => percent),
    score: benchmark?.score,
    functions: functions.map(({ name, tier, percents, listing }) => ({
      name,
      tier,
      percents,
      rows: listing?.instructions.map((row) => `${JSON.stringify(row.shares)} ${row.offset} ${codeOf(row, arch)}`),
    })),
  }));
}

const squeeze = (text) => text.replace(/[ \t]+/g, ' ');
const eachLine = (change) => (text) => text.split('\n').map(change).join('\n');

/** What shells, editors, logs and web pages do to a report. */
export const MANGLINGS: Record<string, (text: string) => string | Uint8Array> = {
  'squeezed spaces': squeeze,
  'trimmed lines': eachLine((line) => squeeze(line).trim()),
  'no-break spaces': (text) => text.replaceAll('  ', ' \u00a0'),
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'a byte-order mark': (text) => `\ufeff${text}`,
  'UTF-16': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'colour codes': (text) => text.replace(/\d+\.\d\d%?|\b(?:mov|add|cmp)\b/g, '\x1b[1;31m$&\x1b[m'),
  'an sbt prefix': eachLine((line) => `[info] ${line}`),
  'a CI time stamp': eachLine((line) => `2027-01-02T10:00:00.1234567Z ${line}`),
  indentation: eachLine((line) => `    ${line}`),
  'decimal commas': (text) => text.replace(/(?<=^|\s)(\d+)\.(\d\d+)(?=[%\s])/g, '$1,$2'),
  'a page around it': (text) => `Skip to content\nSee this:\n\`\`\`asm\n${text}\n\`\`\`\nSign in to comment\n`,
  'lost line breaks': (text) => text.replaceAll('\n', ' '),
  'lost line breaks and squeezed spaces': (text) => squeeze(text.replaceAll('\n', ' ')),
};
