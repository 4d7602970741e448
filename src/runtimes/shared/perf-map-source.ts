import { closeSync, fstatSync, statSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { parsePerfMap } from '../../formats/perf-map.ts';
import { type Address, now, type Time } from '../../model/address.ts';
import type { CodeSource, Located, ProcessContext, RuntimeFacts } from '../../model/code.ts';
import { CodeIndex } from './code-index.ts';
import { MAX_LOADS } from './dump-reader.ts';
import { WRITE_DELAY } from './dump-source.ts';
import { attempt, innermostPid, openRegularFile, readInto, readProcessFile } from './files.ts';
import { type Dialect, JitUnit } from './jit-unit.ts';
import { UntimedLookup } from './untimed.ts';

export interface MapDialect extends Dialect {
  /** It writes each line at once, so the time at which a line appears is the time of its code. */
  prompt: boolean;
  /** Where the process was told to put its map, if not in /tmp. */
  mapFolder?: string | null;
}

/** Also the longest line. */
const CHUNK_SIZE = 2 ** 20;
const MAX_STALE_SIZE = 256 * 2 ** 20;
/** File times and process start times are both coarser than the clock. */
const CLOCK_SLACK_MILLISECONDS = 50;
const MILLISECONDS_PER_TICK = 10;

/** The code that one process lists in /tmp/perf-<pid>.map, which may not exist yet. */
export class PerfMapSource implements CodeSource {
  /** Where the map was found. */
  path: string | null = null;
  readonly #process: ProcessContext;
  readonly #dialect: MapDialect;
  readonly #places: string[];
  readonly #startedAt: number;
  readonly #index = new CodeIndex<JitUnit>();
  readonly #untimed = new UntimedLookup(this.#index, (a, b) => a.symbol === b.symbol);
  #descriptor: number | null = null;
  /** What an earlier process with this pid left, which the new one may append to. */
  #stale: Buffer | null = null;
  #position = 0;
  #entries = 0;
  #lastRefresh: Time = 0;

  constructor(process: ProcessContext, dialect: MapDialect) {
    this.#process = process;
    this.#dialect = dialect;
    const { memory, pid, searchFolders } = process;
    const ownPid = memory ? innermostPid(pid) : pid;
    const folders = memory ? [`/proc/${pid}/root${dialect.mapFolder ?? '/tmp'}`] : searchFolders;
    const elsewhere = folders.map((folder) => join(folder, `perf-${ownPid}.map`));
    // The path in /tmp comes first while recording, since it still leads to the file after the process has gone.
    this.#places =
      memory && ownPid === pid ? [`/tmp/perf-${pid}.map`, ...elsewhere] : [...elsewhere, `/tmp/perf-${pid}.map`];
    this.#startedAt = memory ? wallClockStart(process) - CLOCK_SLACK_MILLISECONDS : 0;
  }

  refresh(time: Time): Time {
    const previous = this.#lastRefresh;
    this.#lastRefresh = now();
    this.#descriptor ??= this.#open();
    if (this.#descriptor !== null) this.#readLines(this.#descriptor, previous);
    if (!this.#process.memory) return Number.POSITIVE_INFINITY;
    if (this.#timed) this.#index.prune(time);
    // Without times, a later line can still show that an address was reused.
    return this.#timed ? time - WRITE_DELAY : Number.NEGATIVE_INFINITY;
  }

  find(address: Address, time: Time): Located | null {
    const found = (this.#timed ? this.#index : this.#untimed).find(address, time);
    return found && { unit: found.value, start: found.start, from: found.from, until: found.until };
  }

  facts(): RuntimeFacts {
    const notes = this.#untimed.notes('a perf map has no times. Have the program write a jitdump instead.');
    if (this.#index.size >= MAX_LOADS)
      notes.push(`${this.path} has over ${MAX_LOADS} entries, so the rest have no name.`);
    return { runtime: null, scopesExact: null, notes };
  }

  close(): void {
    if (this.#descriptor !== null) closeSync(this.#descriptor);
    this.#descriptor = null;
  }

  get #timed(): boolean {
    return this.#dialect.prompt && this.#process.memory !== null;
  }

  #open(): number | null {
    for (const path of this.#places) {
      const descriptor = openRegularFile(path);
      if (descriptor === null) continue;
      if (this.#belongsToProcess(descriptor)) {
        this.path = path;
        return descriptor;
      }
      closeSync(descriptor);
    }
    return null;
  }

  #belongsToProcess(descriptor: number): boolean {
    if (!this.#process.memory) return true;
    const { mtimeMs, size, uid } = fstatSync(descriptor);
    // Anyone can put a file in /tmp.
    if (![0, process.geteuid?.(), attempt(() => statSync(`/proc/${this.#process.pid}`).uid)].includes(uid))
      return false;
    const head = (length: number): Buffer => readInto(Buffer.alloc(length), descriptor, 0);
    if (mtimeMs < this.#startedAt) {
      this.#stale ??= head(Math.min(size, MAX_STALE_SIZE));
      return false;
    }
    const stale = this.#stale;
    if (stale && size > stale.length && head(stale.length).equals(stale)) this.#position = stale.length;
    this.#stale = null;
    return true;
  }

  #readLines(descriptor: number, since: Time): void {
    const { memory } = this.#process;
    const added: JitUnit[] = [];
    for (const { size } = fstatSync(descriptor); this.#position < size && this.#index.size < MAX_LOADS; ) {
      const room = Buffer.allocUnsafe(Math.min(CHUNK_SIZE, size - this.#position));
      const chunk = readInto(room, descriptor, this.#position);
      const length = chunk.lastIndexOf('\n') + 1;
      if (length === 0) break;
      this.#position += length;
      for (const entry of parsePerfMap(chunk.toString('utf8', 0, length))) {
        const unit = new JitUnit({ ...entry, bytes: null, lines: null }, this.#dialect, memory);
        // The count keeps the lines of one reading in order.
        this.#index.add(entry.address, entry.size, since + this.#entries++, unit);
        added.push(unit);
      }
    }
    // Their samples will wait until the process is gone, and its code with it.
    if (!this.#timed) for (const unit of added) unit.retain();
  }
}

function wallClockStart({ launched, pid, startedAt }: ProcessContext): number {
  if (launched) return Date.now() - (now() - startedAt) / 1e6;
  const ticksAfterBoot = Number(readProcessFile(pid, 'stat')?.split(') ').at(-1)?.split(' ')[19] ?? 0);
  return Date.now() - uptime() * 1000 + ticksAfterBoot * MILLISECONDS_PER_TICK;
}
