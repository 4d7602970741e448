import { isIndirect } from '../../isa/index.ts';
import type { Address } from '../../model/address.ts';
import type { Instruction } from '../../model/instruction.ts';
import type { Func } from '../../model/profile.ts';
import type { SourceFiles } from '../../symbolize/source-files.ts';
import {
  type Assembly,
  aim,
  blankInstruction,
  type Destination,
  link,
  splitComment,
  unreadOperation,
} from '../shared/assembly.ts';
import { blankFunc, identityOf, UNNAMED } from '../shared/identity.ts';
import type { UnreadLines } from '../shared/reader.ts';
import type { Header } from './headers.ts';
import type { Row } from './rows.ts';
import { sharesOf } from './shares.ts';
import { isSource, SourceTracker } from './source.ts';

export interface PrintedListing {
  header: Header;
  rows: Row[];
}

export interface ListingContext {
  assembly: Assembly;
  events: number;
  unread: UnreadLines;
  sources: SourceFiles | null;
  notes: string[];
}

/** An instruction with the row that it came from. */
interface Entry {
  row: Row;
  instruction: Instruction;
  destination: Destination | null;
}

/** What objdump prints in place of code that it leaves out. */
const GAP = '...';
/** An instruction, whether or not it can be read, and no line of source. */
const NAMES_REGISTER = /^[a-z][a-z\d.]+ (?:.*(?:%[a-z]{2}|WORD PTR |BYTE PTR )|[xw]\d\d?, |[vz]\d\d?\.)/;

/** Null when the listing holds no instruction. */
export function functionOf({ header, rows }: PrintedListing, context: ListingContext): Func | null {
  const symbol = header.symbol ?? UNNAMED;
  const func = blankFunc(identityOf(symbol, header.path), context.events);
  const entries = entriesOf(rows, func.name, context);
  if (entries.length === 0) return null;

  const shares = sharesOf(header, rows, context.events);
  for (const { row, instruction } of entries) {
    instruction.shares = shares.of(row);
    if (header.unit === 'Samples') instruction.samples = row.values[0] ?? 0;
  }
  if (shares.shortfall !== null)
    context.notes.push(
      `The listing of ${func.name} holds only ${shares.shortfall.toFixed(1)}% of its samples: it is cut off or an excerpt.`,
    );

  const addressed = entries.every(({ row }) => row.label !== null) && entries[0]!.row.label !== 0;
  const address = header.address ?? (addressed ? entries[0]!.row.label : null);
  const base = addressed && entries[0]!.row.label! >= address! ? address! : 0;
  // An excerpt with no header may start anywhere in its function.
  const fromStart = header.address !== null || (header.symbol !== null && shares.shortfall === null);
  placeRows(entries, base, fromStart, context.assembly.arch === 'arm64' ? 4 : null);
  const instructions = entries.map(({ instruction }) => instruction);
  link(context.assembly.arch, instructions, aimBranches(entries, { symbol, address, base }));

  const counted = header.unit === 'Samples' ? instructions.reduce((sum, { samples }) => sum + samples!, 0) : null;
  return {
    ...func,
    address,
    percents: shares.percents,
    samples: header.samples ?? counted,
    partial: shares.shortfall !== null || instructions.some(({ gapBefore }) => gapBefore),
    listing: { instructions, code: null },
  };
}

function entriesOf(rows: readonly Row[], name: string, { assembly, unread, sources }: ListingContext): Entry[] {
  const source = new SourceTracker(name, sources);
  const hasSource = rows.some(({ kind, text }) => kind !== 'instruction' && isSource(text));
  const entries: Entry[] = [];
  // Prose counts only once an instruction follows it: until then it may be the page around the listing.
  let prose: Row[] = [];
  let gapBefore = false;
  for (const row of rows) {
    const [code, comment] = splitComment(row.text);
    const mayBeCode = row.kind === 'instruction' || (row.kind === 'either' && code !== '' && !isSource(code));
    const statement = mayBeCode ? assembly.read(code) : null;
    if (row.text === GAP) gapBefore = true;
    else if (!statement && row.kind !== 'instruction' && !(mayBeCode && NAMES_REGISTER.test(code))) {
      if (hasSource || row.kind === 'source') source.read(row.text);
      else if (entries.length > 0 && row.text) prose.push(row);
    } else {
      for (const { text, number } of statement ? prose : [...prose, row]) unread.add(text, number);
      const instruction = blankInstruction(statement?.operation ?? unreadOperation(code), []);
      instruction.scopes = source.scopes(comment);
      instruction.gapBefore = gapBefore;
      entries.push({ row, instruction, destination: statement?.destination ?? null });
      [prose, gapBefore] = [[], false];
    }
  }
  return entries;
}

/** `--stdio2` labels only the destinations of jumps. The other offsets follow where the lengths are known. */
function placeRows(entries: readonly Entry[], base: Address, fromStart: boolean, fixedLength: number | null): void {
  let next = fromStart ? 0 : null;
  for (const { row, instruction } of entries) {
    instruction.offset = row.label === null ? (instruction.gapBefore ? null : next) : row.label - base;
    instruction.length = fixedLength ?? row.length;
    next = instruction.offset === null || instruction.length === null ? null : instruction.offset + instruction.length;
  }
  for (let index = entries.length - 2; index >= 0; index--) {
    const { instruction } = entries[index]!;
    const { offset, gapBefore } = entries[index + 1]!.instruction;
    if (instruction.offset === null && offset !== null && instruction.length !== null && !gapBefore)
      instruction.offset = offset >= instruction.length ? offset - instruction.length : null;
  }
}

/** Names the destinations outside the function, and returns the offsets of the others by row. */
function aimBranches(
  entries: readonly Entry[],
  func: { symbol: string; address: Address | null; base: Address },
): Map<number, number> {
  const offsets = new Map<number, number>();
  entries.forEach(({ row, instruction, destination }, index) => {
    // call *0x2f46(%rip) # 3fc0 <puts@GLIBC_2.2.5>
    const callee = isIndirect(instruction) ? /<([^+]+)>$/.exec(splitComment(row.text)[1])?.[1] : undefined;
    if (callee) instruction.target = identityOf(callee, '').name;
    if (!destination) return;
    let { number, symbol } = destination;
    // A function may be called `add` or `f`.
    if (row.leaves && /^\S+ [a-f]{1,7}$/.test(row.text)) [number, symbol] = [null, row.text.split(' ')[1]!];
    const own = symbol === func.symbol;
    const local =
      symbol === null && number !== null && !row.leaves && instruction.flow !== 'call' && instruction.flow !== 'next';
    const offset = own ? destination.offset : local ? number! - func.base : null;
    if (offset !== null) offsets.set(index, offset);
    aim(instruction, offset === null || (own && number !== null) ? number : (func.address ?? 0) + offset);
    // objdump names an address that has no symbol by the nearest one before it, which says nothing.
    if (symbol !== null && destination.offset === 0 && instruction.flow !== 'next')
      instruction.target = identityOf(symbol, '').name;
  });
  return offsets;
}
