/**
 * The text of JMH's perfasm, xperfasm, dtraceasm and xctraceasm. Its traps: percentages are of the whole run, and an
 * event's column is blank where it has none; regions are fragments whose margins overlap; the VM's log is mixed into
 * the code, sometimes in mid-row; a log holds many benchmarks, and one printout for each fork of each.
 */
import { blankEvent } from '../../model/blank.ts';
import { HotasmError } from '../../model/errors.ts';
import type { Profile } from '../../model/profile.ts';
import { archOf } from '../shared/assembly.ts';
import { MAX_EVENTS, MAX_ROW_LENGTH } from '../shared/limits.ts';
import type { TextFile, TextFormat, TextReader } from '../shared/reader.ts';
import { type Columns, splitColumns } from './columns.ts';
import { Comments } from './comments.ts';
import { fragmentOf } from './fragment.ts';
import { RunHeader } from './header.ts';
import { Printout, profileOf, type TableName } from './profile.ts';
import { ADDRESS_ROW, RegionText } from './region.ts';
import { isJoined, splitJoined } from './rejoined.ts';

const TELLTALE =
  /\.\.\[(?:Hottest (?:Regions?|Methods)|Distribution by)|PrintAssembly processed: |Perf output processed|\d[.,]\d\d% [^0-9A-Za-z]{0,400}0x[0-9a-f]{6,16}: /;

export const perfasm: TextFormat = {
  recognises: (line: string): boolean => TELLTALE.test(line),
  reader: (file: TextFile): TextReader => new PerfasmReader(file),
};

// ....[Hottest Region 1]..........    and the plain rule that closes a section
const RULE = /^\.{3,}(?:\[([^\]]+)\]\.*|\.{5})$/;
const TABLES: Record<string, TableName> = {
  'Hottest Regions': 'regions',
  'Hottest Methods': 'methods',
  'Distribution by': 'sources',
};
// Column 1: cycles (cycles:p) (6838 events)
const COLUMN = /^Column (\d+): (.+?)(?: \((\d+) events\))?$/;

const NOTES = {
  'too-big': 'perfasm left out a region as too big. Raise its tooBigThreshold option, or use `hotasm run`.',
  hex: 'The JVM had no hsdis library, so perfasm printed no instructions. `hotasm run` needs none.',
  below:
    'No region was above the threshold for a listing. Lower the hotThreshold option of perfasm, or use `hotasm run`.',
  squeezed:
    'Spaces were squeezed, so on some rows it is unknown which event a percentage belongs to; those are left unknown. Open the original text.',
  cut: 'The text ends before its tables do, so it is cut off or an excerpt. Shares that it does not give are left unknown.',
};

class PerfasmReader implements TextReader {
  readonly #file: TextFile;
  readonly #comments: Comments;
  readonly #header = new RunHeader();
  readonly #profiles: Profile[] = [];
  readonly #names = new Map<string, number>();
  #printout = new Printout();
  #region: RegionText | null = null;
  /** `heading`, `code` and `total` are the parts of a region. */
  #section: TableName | 'heading' | 'code' | 'total' | null = null;
  #complete = false;
  #indent = 0;
  #error: string | null = null;

  constructor(file: TextFile) {
    this.#file = file;
    this.#comments = new Comments(file);
  }

  read(line: string, number: number): void {
    if (!isJoined(line)) this.#readLine(line, this.#indent, number);
    else for (const part of splitJoined(line, () => this.#printout.events.length)) this.#readLine(part, null, number);
  }

  finish(): Profile[] {
    this.#endPrintout();
    // A benchmark with no listing ran on the same machine as the others in its log.
    const [arch = null, another] = new Set(this.#profiles.flatMap((profile) => profile.arch ?? []));
    if (!another) for (const profile of this.#profiles) profile.arch = arch;
    if (this.#profiles.length > 0) return this.#profiles;
    const cause = this.#error ? `perfasm reported "${this.#error}"` : 'it is cut off';
    throw new HotasmError('input', `${this.#file.name} starts as perfasm text but holds no samples: ${cause}.`);
  }

  #readLine(line: string, indent: number | null, number: number): void {
    if (line.length > MAX_ROW_LENGTH) {
      if (this.#section !== null) this.#printout.unread.add(line, number);
      return;
    }
    const [columns, text] = splitColumns(line, indent);
    const sampled = columns.values.length > 0;
    if (!sampled && !text) return;
    const rule = sampled ? null : RULE.exec(text);
    if (rule) {
      if (indent !== null) this.#indent = line.indexOf('.');
      this.#readRule(rule[1]);
    } else if (!sampled && RunHeader.starts(text)) {
      this.#endPrintout();
      this.#header.read(text);
    } else if (this.#section === 'heading' && !sampled && !/^[^\w]*[;#]/.test(text) && !ADDRESS_ROW.test(text)) {
      // Where line breaks were lost, the listing's first comments follow on the same line.
      [this.#region!.heading, this.#section] = [text.split(/ [;←-╿]/, 1)[0]!, 'code'];
    } else if (this.#section === 'heading' || this.#section === 'code' || ADDRESS_ROW.test(text)) {
      this.#readCode(columns, text, number);
    } else if (this.#section === 'total' || this.#section === null) {
      if (this.#region && sampled) this.#region.total = this.#counted(columns);
      this.#endRegion();
      if (!sampled) this.#readProse(text);
    } else if (sampled) {
      this.#file.countRow();
      this.#printout.tables[this.#section].push({ columns: this.#counted(columns), text: this.#file.keep(text) });
    } else this.#printout.unread.add(text, number);
  }

  #readRule(title: string | undefined): void {
    if (title === undefined) {
      this.#region?.close(this.#printout.unread);
      this.#complete ||= this.#section === 'sources';
      this.#section = this.#region ? 'total' : null;
      return;
    }
    this.#endRegion();
    const table = TABLES[title.slice(0, 15)];
    const { tables } = this.#printout;
    // Pastes of several runs may have nothing between them.
    if (title === 'Hottest Region 1' || tables[table ?? 'regions'].length > 0) this.#endPrintout(true);
    this.#printout.byArea ||= title.endsWith('Area');
    this.#region = title.startsWith('Hottest Region ') ? new RegionText() : null;
    this.#section = this.#region ? 'heading' : (table ?? null);
  }

  #readCode(columns: Columns, text: string, number: number): void {
    if (this.#section !== 'heading' && this.#section !== 'code') {
      this.#endRegion();
      this.#region = new RegionText();
    }
    this.#section = 'code';
    if (text.startsWith('<total for region')) {
      this.#region!.total = this.#counted(columns);
      this.#endRegion();
    } else if (this.#region!.read(this.#counted(columns), text, number, this.#printout.unread)) this.#file.countRow();
  }

  #readProse(text: string): void {
    const [, column, name, samples] = COLUMN.exec(text) ?? [];
    if (column === '1' || text.startsWith('PrintAssembly processed')) this.#endPrintout();
    const printout = this.#printout;
    if (name && printout.events.length < MAX_EVENTS) {
      printout.events.push({
        ...blankEvent(this.#file.keep(name.replace(/ \(.*\)$/, ''))),
        samples: samples ? Number(samples) : null,
      });
      printout.columns = Math.max(printout.columns, printout.events.length);
    } else if (text.startsWith("Event counts are percents of each function's")) printout.local = true;
    else if (text.startsWith('WARNING: No hottest code region')) printout.notes.add(NOTES.below);
    else if (text.startsWith('ERROR: No address lines')) printout.notes.add(NOTES.hex);
    else if (text.startsWith('ERROR: No perf data')) this.#error = 'No perf data';
    else this.#header.read(text);
  }

  #counted(columns: Columns): Columns {
    this.#printout.columns = Math.max(this.#printout.columns, columns.values.length);
    return columns;
  }

  #endRegion(): void {
    const [region, printout, file] = [this.#region, this.#printout, this.#file];
    [this.#region, this.#section] = [null, null];
    // A VM that prints its stubs at start-up leaves rows that are no region.
    if (!region || (region.heading === null && region.rows.every(({ columns }) => columns.values.length === 0))) return;
    if (region.notice) printout.notes.add(NOTES[region.notice]);
    if (region.notice === 'hex') region.rows = [];
    if (region.rows.length > 0) {
      printout.arch ??= archOf(region.rows.map(({ code }) => ({ text: code })));
      if (!printout.arch) throw new HotasmError('input', `${file.name} lists code that is neither x86-64 nor arm64.`);
    }
    const assembly = file.assembly(printout.arch ?? 'x64');
    const fragment = fragmentOf(region, {
      file,
      assembly,
      comments: this.#comments,
      events: printout.columns,
      unread: printout.unread,
    });
    if (fragment.percents.includes(null)) printout.notes.add(NOTES.squeezed);
    printout.fragments.push(fragment);
  }

  /** With `keepEmpty`, what has been read of a printout with no samples yet stays for the lines that follow. */
  #endPrintout(keepEmpty = false): void {
    this.#endRegion();
    const printout = this.#printout;
    if (printout.isEmpty && (keepEmpty || printout.events.length === 0)) return;
    if (!printout.isEmpty) {
      if (!this.#complete && !printout.local) printout.notes.add(NOTES.cut);
      const { runtime, cpu, benchmark } = this.#header;
      const name = this.#header.name ?? this.#file.baseName;
      const repeat = (this.#names.get(name) ?? 0) + 1;
      this.#names.set(name, repeat);
      this.#profiles.push({
        ...profileOf(repeat > 1 ? `${name} #${repeat}` : name, printout),
        runtime,
        cpu,
        benchmark,
      });
    }
    [this.#printout, this.#complete] = [new Printout(), false];
  }
}
