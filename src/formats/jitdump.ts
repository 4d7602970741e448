// perf's jitdump: a header, then records that each begin with their kind, total size and time. Records are not
// aligned, the last may be cut short, and nothing announces that code is gone.
import { type Address, addressAt, type Time, uint64At, viewOf } from '../model/address.ts';

const MAGIC = 0x4a695444;
const FLAG_CPU_COUNTER = 1;
const [LOAD, MOVE, DEBUG] = [0, 1, 2];

export const HEADER_SIZE = 40;
const PREFIX_SIZE = 16;
/** A load's symbol starts here. */
export const LOAD_SIZE = 56;
const MOVE_SIZE = 64;
const DEBUG_SIZE = 32;
const DEBUG_ENTRY_SIZE = 16;

const MAX_RECORD_SIZE = 256 * 2 ** 20;
export const MAX_SYMBOL_SIZE = 16 * 2 ** 10;
/** The mark for "the same file again", with its NUL and the padding of a record's end. */
const MAX_MARK_SIZE = 9;

export interface JitdumpHeader {
  size: number;
  /** False when records carry the CPU's counter, which cannot be compared with the samples' times. */
  hasClockTimes: boolean;
}

export type JitRecord = { size: number } & (
  | { kind: 'load'; time: Time; address: Address; codeSize: number }
  | { kind: 'move'; time: Time; from: Address; to: Address; codeSize: number }
  /** The lines of the next load at this address. */
  | { kind: 'debug'; address: Address }
  | { kind: 'other' }
);

export interface LineEntry {
  /** From the code's start, with any bias that the writer added. */
  offset: number;
  line: number;
  column: number;
  /** Everything up to the next entry: the name, its NUL and any padding. */
  file: Buffer;
}

/** Null unless `bytes` begin a little-endian jitdump. */
export function parseHeader(bytes: Uint8Array): JitdumpHeader | null {
  const view = viewOf(bytes);
  if (bytes.length < HEADER_SIZE || view.getUint32(0, true) !== MAGIC) return null;
  const size = view.getUint32(8, true);
  return size < HEADER_SIZE ? null : { size, hasClockTimes: (view.getUint32(32, true) & FLAG_CPU_COUNTER) === 0 };
}

/** Reads the fixed fields of the record at `at`. Gives `cut` when the view ends inside them. */
export function parseRecord(view: DataView, at: number): JitRecord | 'cut' | 'damaged' {
  if (at + PREFIX_SIZE > view.byteLength) return 'cut';
  const kind = view.getUint32(at, true);
  const size = view.getUint32(at + 4, true);
  const fixedSize = kind === LOAD ? LOAD_SIZE : kind === MOVE ? MOVE_SIZE : kind === DEBUG ? DEBUG_SIZE : PREFIX_SIZE;
  if (size < fixedSize || size > MAX_RECORD_SIZE) return 'damaged';
  if (at + fixedSize > view.byteLength) return 'cut';
  if (kind === DEBUG) return { kind: 'debug', size, address: addressAt(view, at + 16) };
  if (kind !== LOAD && kind !== MOVE) return { kind: 'other', size };

  const time = uint64At(view, at + 8);
  const address = addressAt(view, at + 32);
  const codeSize = uint64At(view, at + (kind === LOAD ? 40 : 48));
  if (codeSize > MAX_RECORD_SIZE) return 'damaged';
  if (kind === LOAD) return { kind: 'load', size, time, address, codeSize };
  return { kind: 'move', size, time, from: address, to: addressAt(view, at + 40), codeSize };
}

/** The rest of a whole load record. The code is optional. */
export function parseLoad(record: Buffer, codeSize: number): { symbol: string; code: Uint8Array | null } {
  const end = endOfString(record, LOAD_SIZE);
  const codeStart = record.length - codeSize;
  return {
    symbol: stringAt(record, LOAD_SIZE),
    code: codeStart > end ? record.subarray(codeStart) : null,
  };
}

/** The entries of a whole debug record, which lie at most `maxOffset` into their code. */
export function parseLines(record: Buffer, maxOffset: number): LineEntry[] {
  const view = viewOf(record);
  const start = addressAt(view, 16);
  // V8 can write freed memory, with NULs inside, for a file name. So an entry is whatever follows a NUL and begins
  // with an address inside the code.
  const entryFrom = (from: number): number => {
    for (let at = from; at + DEBUG_ENTRY_SIZE < record.length; at = endOfString(record, at) + 1) {
      const offset = addressAt(view, at) - start;
      if (offset >= 0 && offset <= maxOffset) return at;
    }
    return record.length;
  };
  const entries: LineEntry[] = [];
  for (let at = entryFrom(DEBUG_SIZE); at < record.length; ) {
    const nameStart = at + DEBUG_ENTRY_SIZE;
    const next = entryFrom(endOfString(record, nameStart) + 1);
    const name = record.subarray(nameStart, Math.min(next, nameStart + MAX_SYMBOL_SIZE));
    const repeated = name[0] === 0xff && name.length <= MAX_MARK_SIZE && name.subarray(1).every((byte) => byte === 0);
    const file = (repeated && entries.at(-1)?.file) || name;
    const [line, column] = [view.getUint32(at + 8, true), view.getUint32(at + 12, true)];
    entries.push({ offset: addressAt(view, at) - start, line, column, file });
    at = next;
  }
  return entries;
}

/** A C string. */
export function stringAt(bytes: Buffer, start: number): string {
  return bytes.toString('utf8', start, Math.min(endOfString(bytes, start), start + MAX_SYMBOL_SIZE));
}

function endOfString(bytes: Buffer, start: number): number {
  const end = bytes.indexOf(0, start);
  return end < 0 ? bytes.length : end;
}
