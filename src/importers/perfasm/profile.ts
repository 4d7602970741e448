import { blankProfile } from '../../model/blank.ts';
import type { Arch } from '../../model/operation.ts';
import type { EventAccount, Func, PrintedRegion, Profile } from '../../model/profile.ts';
import { blankFunc, byHeat, UNNAMED, unnamedEvent } from '../shared/identity.ts';
import { UnreadLines } from '../shared/reader.ts';
import { type Columns, isAmbiguous } from './columns.ts';
import {
  type Description,
  describe,
  hasRange,
  identityOfDescription,
  roleOfSource,
  sourceNamed,
} from './descriptions.ts';
import type { Fragment } from './fragment.ts';
import { setListing } from './listing.ts';

export type TableName = 'regions' | 'methods' | 'sources';

export interface TableRow {
  columns: Columns;
  text: string;
}

/** What perfasm printed for one fork of one benchmark. */
export class Printout {
  readonly events: EventAccount[] = [];
  readonly fragments: Fragment[] = [];
  readonly tables: Record<TableName, TableRow[]> = { regions: [], methods: [], sources: [] };
  readonly unread = new UnreadLines();
  readonly notes = new Set<string>();
  arch: Arch | null = null;
  /** The most columns on any line. */
  columns = 1;
  /** The percentages are of each function. */
  local = false;
  /** Its rows have no column of sources. */
  byArea = false;

  get isEmpty(): boolean {
    return this.fragments.length === 0 && Object.values(this.tables).every((rows) => rows.length === 0);
  }
}

// <...other 971 warm regions...>    A web page may have eaten all of it.
const OTHERS = /^<?\.\.\.other /;

export function profileOf(name: string, printout: Printout): Profile {
  const { tables, fragments, arch } = printout;
  const events = Array.from({ length: printout.columns }, (_, index) => printout.events[index] ?? unnamedEvent(index));
  const sources = percentsOf(tables.sources, events.length).map(([{ text }, percents]) => {
    const source = sourceNamed(text);
    return { name: source, role: roleOfSource(source), percent: percents[0] ?? 0 };
  });
  const names = sources.slice(0, 100).map((source) => source.name);
  names.sort((a, b) => b.length - a.length);
  const withSource = !printout.byArea && !tables.regions.some(({ text }) => hasRange(text));
  const described = (text: string): Description => describe(text, names, withSource);
  const isOthers = (row: TableRow, table: TableRow[]): boolean =>
    OTHERS.test(row.text) || (!row.text && row === table.at(-1));

  const functions = new Map<string, Func>();
  const functionFor = (description: Description): Func => {
    const key = `${description.source} ${description.name}`;
    const func = functions.get(key) ?? blankFunc(identityOfDescription(description), events.length);
    functions.set(key, func);
    return func;
  };
  for (const [row, percents] of percentsOf(tables.methods, events.length))
    if (!isOthers(row, tables.methods)) functionFor(described(row.text)).percents = percents;

  const owners = fragments.map(({ heading }) =>
    functionFor(heading === null ? { source: 'unknown', name: UNNAMED, bytes: null } : described(heading)),
  );
  const rows = setListings(printout, owners);
  const listed = fragments.flatMap(({ heading, total }, index) =>
    total ? [{ text: heading ?? '', percent: total.values[0]!, func: owners[index]!, rows: rows[index]! }] : [],
  );
  // The listings are of the table's first rows, unless someone kept only some of them.
  const unmatched = new Map(listed.map((region) => [region.func, [] as typeof listed]));
  for (const region of listed.toReversed()) unmatched.get(region.func)!.push(region);
  const tabled = percentsOf(tables.regions, events.length).flatMap(([row, [percent = 0]]) => {
    const func = isOthers(row, tables.regions) ? null : functionFor(described(row.text));
    if (func && unmatched.get(func)?.at(-1)?.percent === percent && unmatched.get(func)!.pop()) return [];
    return [{ text: row.text, percent: percent ?? 0, func, rows: null }];
  });

  const sorted = [...functions.values()].sort(byHeat);
  const indices = new Map(sorted.map((func, index) => [func, index]));
  const printedRegions = [...(printout.local ? [] : listed), ...tabled].map(
    ({ text, percent, func, rows }): PrintedRegion => ({
      function: func && indices.get(func)!,
      label: func?.name ?? (text.replace(/^<?\.\.\.|\.\.\.>?$/g, '') || 'other regions'),
      percent,
      bytes: func && described(text).bytes,
      rows,
    }),
  );
  printedRegions.sort((a, b) => Number(a.function === null) - Number(b.function === null) || b.percent - a.percent);
  const notes = [...printout.notes, ...printout.unread.notes];
  return { ...blankProfile(name, 'perfasm'), arch, events, sources, functions: sorted, printedRegions, notes };
}

/** Returns the rows of each fragment. */
function setListings({ fragments, arch, local }: Printout, owners: readonly Func[]): PrintedRegion['rows'][] {
  const owned = new Map(owners.map((func) => [func, [] as number[]]));
  for (const [index, func] of owners.entries()) owned.get(func)!.push(index);
  const rows: PrintedRegion['rows'][] = [];
  for (const [func, indices] of owned) {
    const spans = setListing(
      func,
      indices.map((index) => fragments[index]!),
      arch ?? 'x64',
      local,
    );
    for (const [at, index] of indices.entries()) rows[index] = spans[at]!;
  }
  return rows;
}

/** A table is ranked by its first event, so a lone percentage is that event's unless it breaks the order. */
function percentsOf(table: readonly TableRow[], events: number): [TableRow, (number | null)[]][] {
  let ceiling = 100;
  return table.map((row) => {
    const { values } = row.columns;
    const unclear =
      isAmbiguous(row.columns, events) && !(events === 2 && (values[0]! <= ceiling || OTHERS.test(row.text)));
    const first = unclear && values[0]! > ceiling ? 0 : (values[0] ?? 0);
    ceiling = first;
    return [
      row,
      Array.from({ length: events }, (_, event) => (event === 0 ? first : unclear ? null : (values[event] ?? 0))),
    ];
  });
}
