/**
 * The text of `perf annotate`. Its traps: percentages are local to each function unless the header says otherwise, so
 * a function's share of the run is unknown; `--stdio2` has offsets only where a jump lands, and marks neither source
 * nor unsampled instructions; a pager cuts lines, and a paste may lose the header or every line break.
 */
import { blankProfile } from '../../model/blank.ts';
import { HotasmError } from '../../model/errors.ts';
import type { Profile } from '../../model/profile.ts';
import { archOf } from '../shared/assembly.ts';
import { byHeat, unnamedEvent } from '../shared/identity.ts';
import { MAX_ROW_LENGTH } from '../shared/limits.ts';
import { squeezed } from '../shared/lines.ts';
import { type TextFile, type TextFormat, type TextReader, UnreadLines } from '../shared/reader.ts';
import {
  blankHeader,
  COLUMN_TITLE,
  type Header,
  RECORDING_HEADER,
  readHeader,
  readSavedHeader,
  readSubheader,
  STDIO_HEADER,
  startsAnother,
  type Unit,
} from './headers.ts';
import { functionOf, type PrintedListing } from './listing.ts';
import { isJoined, splitJoined } from './rejoined.ts';
import { hasPercent, type Line, rowOf, STDIO_ROW, withoutSourceColumn } from './rows.ts';

// 76.93 mov BYTE PTR [rcx+rax*1],dl    0.20 │14: add x0, x0, #1
const SAMPLED_ROW =
  /(?:^| )\d{1,3}[.,]\d\d[^!-~]+(?:[0-9a-f]+:[^!-~]+)?[a-z][a-z0-9.]+ (?:[%$]\w|-?(?:0x\w+)?\(%|\w+ PTR |[a-z]+\d*(?:\.\w+)?, ?[a-z#[\d]|(?:r[a-z\d]{1,3}|e[a-z]{2})$)/;
/** Blank rules, and the scroll bar and help line of the full-screen view. */
const DECORATION = /^(?:-{4,}>?|```.*|Press 'h' for help.*)$|(?<![ ▒◆])[ ▒◆]+$/;

export const perfAnnotate: TextFormat = {
  recognises(line: string): boolean {
    const text = squeezed(line);
    // perf report's own header starts with a #.
    if (text.startsWith('# Samples: ')) return false;
    return [RECORDING_HEADER, STDIO_HEADER, STDIO_ROW, SAMPLED_ROW].some((pattern) => pattern.test(text));
  },
  reader: (file) => new AnnotateReader(file),
};

/** The listings of one recording and event. */
interface Recording {
  name: string | null;
  listings: PrintedListing[];
  unread: UnreadLines;
}

class AnnotateReader implements TextReader {
  readonly #file: TextFile;
  readonly #recordings = new Map<string, Recording>();
  #caseName: string | null = null;
  #cases = 0;
  #header = blankHeader();
  #lines: Line[] = [];
  #afterHeader = false;
  #inSummary = false;

  constructor(file: TextFile) {
    this.#file = file;
  }

  read(line: string, number: number): void {
    const text = squeezed(line);
    for (const part of isJoined(text) ? splitJoined(text) : [text]) {
      if (part.length > MAX_ROW_LENGTH) this.#recording().unread.add(part, number);
      else this.#readLine(this.#file.keep(part.trim().replace(DECORATION, '')), number);
    }
  }

  finish(): Profile[] {
    this.#endListing(blankHeader());
    const recordings = [...this.#recordings.values()].filter(({ listings }) => listings.length > 0);
    const profiles = recordings.flatMap((recording, index) => {
      const event = recording.listings[0]!.header.events[0]?.name ?? '';
      const suffix = recordings.length > 1 ? ` (${index + 1}: ${event})` : '';
      return profileOf(recording.name ?? this.#file.baseName + suffix, recording, this.#file) ?? [];
    });
    if (profiles.length > 0) return profiles;
    throw new HotasmError(
      'input',
      `${this.#file.name} starts as perf annotate text but holds no instructions: it is cut off, or perf could not disassemble the code.`,
    );
  }

  #readLine(text: string, number: number): void {
    if (!text) return;
    const saved = readSavedHeader(this.#lines.at(-1)?.text ?? '', text);
    if (saved) this.#lines.pop();
    const header = saved ?? readHeader(text);
    const afterHeader = this.#afterHeader;
    this.#afterHeader = header !== null && header.unit === null && !saved;
    if (header) {
      // What precedes the first header is the page or the shell session around the report.
      if (this.#header.recording === '' && this.#header.unit === null) this.#lines = [];
      this.#endListing(header);
    } else if (text.startsWith('# Profile: ')) {
      this.#endListing(blankHeader());
      this.#caseName = text.slice('# Profile: '.length);
      this.#cases++;
    } else if (text.startsWith('Sorted summary for file')) this.#inSummary = true;
    else if (!this.#inSummary) this.#readBody(text, number, afterHeader);
  }

  #readBody(line: string, number: number, afterHeader: boolean): void {
    const title = this.#header.unit === null || this.#lines.length === 0 ? COLUMN_TITLE.exec(line) : null;
    if (title) this.#header.unit = title[1] as Unit;
    const text = line.slice(title?.[0].length);
    const content = withoutSourceColumn(text).replace(/^│ ?/, '');
    if (startsAnother(this.#header, content))
      this.#endListing({ ...this.#header, symbol: null, address: null, samples: null });
    if (!content || readSubheader(this.#header, content, afterHeader)) return;
    this.#file.countRow();
    this.#lines.push({ text, number });
  }

  #endListing(next: Header): void {
    const [header, lines] = [this.#header, this.#lines];
    if (lines.length > 0) {
      header.unit ??= lines.some(hasPercent) || !lines.some(({ text }) => /^\d+ /.test(text)) ? 'Percent' : 'Samples';
      // Old versions call a column of periods Percent too.
      if (header.unit === 'Percent' && lines.some(({ text }) => /^\d+ : [0-9a-f]+: /.test(text)))
        header.unit = 'Period';
      const rows = lines.map((line) => rowOf(line, header.unit !== 'Percent'));
      this.#recording().listings.push({ header, rows });
    }
    [this.#header, this.#lines, this.#inSummary] = [next, [], false];
  }

  #recording(): Recording {
    const key = `${this.#cases} ${this.#header.recording}`;
    const recording = this.#recordings.get(key) ?? { name: this.#caseName, listings: [], unread: new UnreadLines() };
    this.#recordings.set(key, recording);
    return recording;
  }
}

function profileOf(name: string, { listings, unread }: Recording, file: TextFile): Profile | null {
  const rows = listings.flatMap((listing) => listing.rows).filter(({ kind }) => kind !== 'source');
  const marked = rows.filter(({ kind }) => kind === 'instruction');
  const arch = archOf(marked.length > 10 ? marked : rows);
  if (!arch) throw new HotasmError('input', `${file.name} lists code that is neither x86-64 nor arm64.`);
  const named = listings[0]!.header.events;
  const columns = marked.reduce((most, { values }) => Math.max(most, values.length), named.length || 1);
  const events = Array.from({ length: columns }, (_, index) => named[index] ?? unnamedEvent(index));
  const context = { assembly: file.assembly(arch), events: columns, unread, sources: file.sources, notes: [] };
  const functions = listings.flatMap((listing) => functionOf(listing, context) ?? []).sort(byHeat);
  if (functions.length === 0) return null;
  return {
    ...blankProfile(name, 'perf annotate'),
    arch,
    events,
    functions,
    notes: [...context.notes, ...unread.notes],
  };
}
