import type { Func } from '../../model/profile.ts';
import type { SourceFiles } from '../../symbolize/source-files.ts';
import { type Assembly, blankInstruction, link, splitComment, unreadOperation } from '../shared/assembly.ts';
import { blankFunc, identityOf, UNNAMED } from '../shared/identity.ts';
import type { UnreadLines } from '../shared/reader.ts';
import type { Header } from './headers.ts';
import { aimBranches, type Entry, functionInJumps, placeRows } from './places.ts';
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

/** What objdump prints in place of code that it leaves out. */
const GAP = '...';
/** An instruction, whether or not it can be read, and no line of source. */
const NAMES_REGISTER = /^[a-z][a-z\d.]+ (?:.*(?:%[a-z]{2}|WORD PTR |BYTE PTR )|[xw]\d\d?, |[vz]\d\d?\.)/;

/** Null when the listing holds no instruction. */
export function functionOf({ header: printed, rows }: PrintedListing, context: ListingContext): Func | null {
  const entries = entriesOf(rows, identityOf(printed.symbol ?? UNNAMED, printed.path).name, context);
  if (entries.length === 0) return null;
  const header = printed.symbol === null ? { ...printed, ...functionInJumps(entries) } : printed;
  const symbol = header.symbol ?? UNNAMED;
  const func = blankFunc(identityOf(symbol, header.path), context.events);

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
  const fromStart = printed.address !== null || (printed.symbol !== null && shares.shortfall === null);
  placeRows(entries, base, fromStart, context.assembly.arch === 'arm64' ? 4 : null);
  const instructions = entries.map(({ instruction }) => instruction);
  link(context.assembly.arch, instructions, aimBranches(entries, { symbol, address, base, addressed }));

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
