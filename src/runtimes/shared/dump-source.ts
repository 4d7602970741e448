import { statfsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { LOAD_SIZE, parseLoad } from '../../formats/jitdump.ts';
import type { Address, Time } from '../../model/address.ts';
import type { CodeSource, Located, ProcessContext, RuntimeFacts } from '../../model/code.ts';
import { DumpFile } from './dump-file.ts';
import { DumpReader, type Load, type LoadListener, type Span } from './dump-reader.ts';
import { attempt } from './files.ts';
import { type Dialect, JitUnit } from './jit-unit.ts';
import { UntimedLookup } from './untimed.ts';

export interface DumpDialect extends Dialect {
  /** How records reach the file: each as it is made, through C's stdio, or in a way that we cannot know. */
  writes: 'at once' | 'stdio' | 'unknown';
  onLoad?: LoadListener;
  /** Whether each announcement of this symbol is a copy of the same code, wherever it lies. */
  isCopied?(symbol: string): boolean;
}

/** How long a runtime may take from first running some code to writing its record. */
export const WRITE_DELAY = 30e6;
/** A dump grows at the writer's pace, so one that still ends inside a record after this long was cut. */
const PATIENCE = 1e9;

/** The code that one process announces in a jitdump. */
export class DumpSource implements CodeSource {
  readonly #process: ProcessContext;
  readonly #reader: DumpReader | null;
  readonly #path: string;
  readonly #dialect: DumpDialect;
  readonly #file: DumpFile | null;
  readonly #units = new WeakMap<Load, JitUnit>();
  readonly #unitsByName = new Map<string, JitUnit>();
  readonly #untimed: UntimedLookup<Load> | null;
  #bodiless: Load[] = [];
  #completeUntil: Time = Number.NEGATIVE_INFINITY;
  #closed = false;
  #diskIsFull = false;

  constructor(path: string, process: ProcessContext, dialect: DumpDialect) {
    this.#process = process;
    this.#path = path;
    this.#dialect = dialect;
    this.#file = DumpFile.open(path, process);
    this.#reader =
      this.#file &&
      new DumpReader(this.#file, (load, bytes, symbolAt) => {
        dialect.onLoad?.(load, bytes, symbolAt);
        if (process.memory && lacksCode(load, bytes, symbolAt)) this.#bodiless.push(load);
      });
    const same = (a: Load, b: Load): boolean => this.#unitOf(a)?.symbol === this.#unitOf(b)?.symbol;
    this.#untimed = this.#reader && new UntimedLookup(this.#reader.index, same);
  }

  refresh(now: Time): Time {
    const reader = this.#reader;
    if (!this.#file || !reader || reader.problem) return Number.POSITIVE_INFINITY;
    const { writes } = this.#dialect;
    const sawBuffer = this.#file.update(writes !== 'at once');
    reader.advance();
    this.#copyBodiless(reader);
    if (!this.#process.memory) return Number.POSITIVE_INFINITY;
    if (!this.#timed) return Number.NEGATIVE_INFINITY;
    const upToDate = writes === 'at once' || (writes === 'stdio' && sawBuffer);
    const reached = upToDate ? now - (reader.cut ? PATIENCE : WRITE_DELAY) : reader.lastTime - PATIENCE;
    this.#completeUntil = Math.max(this.#completeUntil, reached);
    reader.index.prune(this.#completeUntil);
    return this.#completeUntil;
  }

  find(address: Address, time: Time): Located | null {
    const found = (this.#timed ? this.#reader?.index : this.#untimed)?.find(address, time);
    const unit = found && this.#unitOf(found.value);
    return unit ? { unit, start: found.start, from: found.from, until: found.until } : null;
  }

  facts(): RuntimeFacts {
    const clock = `${basename(this.#path)} is not on the samples' clock. Both must use CLOCK_MONOTONIC (perf record -k mono).`;
    return { runtime: null, scopesExact: null, notes: [...this.#problems(), ...(this.#untimed?.notes(clock) ?? [])] };
  }

  close(): void {
    if (this.#closed) return;
    this.#file?.close();
    this.#diskIsFull = this.#process.memory !== null && attempt(() => statfsSync(dirname(this.#path)))?.bavail === 0;
    this.#closed = true;
  }

  /** Whether the dump could be opened. */
  get found(): boolean {
    return this.#file !== null;
  }

  get loads(): number {
    return this.#reader?.loads ?? 0;
  }

  get #timed(): boolean {
    return this.#reader?.header?.hasClockTimes !== false && this.#process.monotonic;
  }

  #problems(): string[] {
    const reader = this.#reader;
    const name = basename(this.#path);
    if (this.#diskIsFull) return [`The disk of ${name} is full, so code may be missing from it. Free some space.`];
    if (reader?.problem) return [`${name} ${reader.problem}, so code that it announces from there on has no name.`];
    if (reader?.cut && !this.#process.memory) return [`${name} is cut short, so the code compiled last has no name.`];
    if (reader) return [];
    const remedy = this.#process.memory ? '' : ' Copy it into the folder of the imported file.';
    return [`${this.#path} could not be read, so the code that it announces has no name.${remedy}`];
  }

  /** A load without its code must be copied from the process before other code takes its place. */
  #copyBodiless(reader: DumpReader): void {
    for (const load of this.#bodiless) {
      if (reader.index.find(load.address, Number.POSITIVE_INFINITY)?.value === load) this.#unitOf(load)?.retain();
    }
    this.#bodiless = [];
  }

  /** A unit holds its own copy of its records, so it outlives the file. */
  #unitOf(load: Load): JitUnit | null {
    const known = this.#units.get(load);
    const record = known ? null : this.#read(load);
    if (!record) return known ?? null;
    const { address, codeSize: size, debug } = load;
    const { symbol, code: bytes } = parseLoad(record, size);
    const inPlace = this.#reader?.index.find(address, Number.POSITIVE_INFINITY)?.value === load;
    const announced = { address, size, symbol, bytes, lines: debug && this.#read(debug) };
    const copied = this.#dialect.isCopied?.(symbol);
    const key = `${copied ? '' : address} ${size} ${symbol}`;
    // Code can be announced again without having changed, as V8 does for each new thread.
    const earlier = this.#unitsByName.get(key);
    const unchanged = earlier && (copied || earlier.holds(bytes));
    const unit = unchanged ? earlier : new JitUnit(announced, this.#dialect, inPlace ? this.#process.memory : null);
    this.#unitsByName.set(key, unit);
    this.#units.set(load, unit);
    return unit;
  }

  #read({ position, size }: Span): Buffer | null {
    const bytes = this.#closed ? null : this.#file?.read(Buffer.allocUnsafe(size), position);
    return bytes?.length === size ? bytes : null;
  }
}

function lacksCode({ size, codeSize }: Load, bytes: Buffer, symbolAt: number): boolean {
  const roomForSymbol = size - LOAD_SIZE - codeSize;
  const symbolLength = bytes.indexOf(0, symbolAt) - symbolAt;
  return symbolLength >= roomForSymbol;
}
