import type { ProcessContext } from '../../model/code.ts';
import { type Position, parseJavaScriptSymbol, scriptPath } from './names.ts';
import { Script } from './script.ts';
import { TsxCache } from './tsx-cache.ts';

/** How much of a freed string the allocator overwrites. */
const OVERWRITTEN = 16;
/** The last name of a record is followed by padding. */
const MAX_TAIL = 9;
const INTACT_NAME = /^(\/|[a-z]+:)[^\p{C}\ufffd]{8,}(?=\0+$)/u;
/** V8 inlines only short functions. */
const BAND_LINES = 50;
/** Among more scripts than this, several would fit any place. */
const MAX_CANDIDATES = 100;

const keyOf = ({ script, line, column }: Position): string => `${line}:${column} ${script}`;

/** The scripts of one process. */
export class Scripts {
  readonly #process: ProcessContext;
  /** By the length of the name, in bytes. */
  readonly #names = new Map<number, Map<string, Buffer>>();
  /** Where each function that has been compiled starts. */
  readonly #functions = new Set<string>();
  readonly #scriptsByBand = new Map<number, Set<string>>();
  readonly #onDisk = new Map<string, Script | null>();
  readonly #compiled = new Map<string, Script | null>();
  readonly #tsx = new TsxCache();

  constructor(process: ProcessContext) {
    this.#process = process;
  }

  noteSymbol(symbol: string): void {
    const position = parseJavaScriptSymbol(symbol)?.position;
    if (!position?.script) return;
    const name = position.script;
    this.#functions.add(keyOf(position));
    const band = Math.floor(position.line / BAND_LINES);
    if (!name.startsWith('node:'))
      this.#scriptsByBand.set(band, (this.#scriptsByBand.get(band) ?? new Set()).add(name));
    const length = Buffer.byteLength(name);
    const names = this.#names.get(length) ?? new Map();
    if (!names.has(name)) this.#names.set(length, names.set(name, Buffer.from(name)));
  }

  isCompiled(start: Position): boolean {
    return this.#functions.has(keyOf(start));
  }

  /** The scripts in which a compiled function starts shortly before this line. */
  compiledNear(line: number): string[] {
    const band = Math.floor(line / BAND_LINES);
    const names = new Set([band - 1, band].flatMap((each) => [...(this.#scriptsByBand.get(each) ?? [])]));
    return names.size > MAX_CANDIDATES ? [] : [...names];
  }

  /**
   * V8 frees a script's name before it writes it into a line's record, which spoils its first bytes. Its length and its
   * end are left to tell which of the known scripts it may be.
   */
  namesLike(written: Buffer): string[] {
    const intact = INTACT_NAME.exec(written.toString())?.[0];
    if (intact) return [intact];
    const matches: string[] = [];
    for (let length = written.length - 1; length >= written.length - MAX_TAIL; length--) {
      for (const [name, bytes] of this.#names.get(length) ?? []) {
        if (bytes.subarray(OVERWRITTEN).equals(written.subarray(OVERWRITTEN, length))) matches.push(name);
      }
      if (written[length - 1] !== 0) break;
    }
    return matches;
  }

  /** The text that V8 ran, if one can be found in which the positions make sense. */
  find(name: string, fits: (script: Script) => boolean): Script | null {
    const path = scriptPath(name);
    if (!path.startsWith('/')) return null;
    const read = (file: string): string | null => this.#process.readSource(file)?.replace(/^\ufeff/, '') ?? null;
    if (!this.#onDisk.has(path)) {
      // Node drops the byte-order mark of an ES module, which it names by URL. In CommonJS it counts as a column.
      const text = name === path ? this.#process.readSource(path) : read(path);
      this.#onDisk.set(path, text === null ? null : new Script(path, text, read));
    }
    const known = [this.#compiled.get(path), this.#onDisk.get(path)].find((script) => script && fits(script));
    if (known || !this.#process.memory || this.#compiled.has(path)) return known ?? null;
    const candidates = this.#tsx.compilationsOf(path).map(({ code, map }) => new Script(path, code, read, map));
    const compiled = candidates.find(fits) ?? null;
    this.#compiled.set(path, compiled);
    return compiled;
  }

  /** tsx may write its cache only when the program lets the event loop turn, which can be at its end. */
  forgetMisses(): void {
    for (const [path, script] of this.#compiled) if (!script) this.#compiled.delete(path);
  }

  /** Whether its file could be read at all. */
  isReadable(name: string): boolean {
    return Boolean(this.#onDisk.get(scriptPath(name)));
  }

  withFunctionAt(position: Position): Script | null {
    return this.find(position.script, (script) => script.hasFunctionAt(position));
  }
}
