import { MAX_EVENTS } from '../shared/limits.ts';
import { decimal, squeezed } from '../shared/lines.ts';

/** The percentages that start a line. perfasm leaves a column blank where its event has no samples. */
export interface Columns {
  /** By event where `placed`; otherwise as they stood, since squeezed spaces hide which columns were blank. */
  values: readonly number[];
  placed: boolean;
  /** How far each stands from the row's address, where the spaces are intact and only the line's start is lost. */
  distances?: readonly number[];
}

const BLANK: Columns = { values: [], placed: true };

//   3.22%    2.22%  │ ↗ │  0x00007fb5e00e5e70: …
const VALUE = / *(\d{1,3}[.,]\d{1,3})%(?![!-~])/y;
/** A column is 9 characters wide with its % sign at 6, and since JMH 1.33 or so 10 wide with the sign at 7. */
const LAYOUTS = [
  { width: 9, sign: 6 },
  { width: 10, sign: 7 },
];

/** Splits a line into its percentages and the rest, squeezed. `indent` is where the report's first column starts. */
export function splitColumns(line: string, indent: number | null): [Columns, string] {
  const found: number[] = [];
  const signs: number[] = [];
  VALUE.lastIndex = 0;
  for (let match = VALUE.exec(line); match && found.length < MAX_EVENTS; match = VALUE.exec(line)) {
    found.push(decimal(match[1]!));
    signs.push(VALUE.lastIndex - 1);
  }
  if (found.length === 0) return [BLANK, squeezed(line)];
  const rest = line.slice(signs.at(-1)! + 1);
  const spaced = !/^ [^ ]/.test(rest);
  const values = indent !== null && spaced ? placed(found, signs, indent) : null;
  if (values) return [{ values, placed: true }, squeezed(rest)];
  const address = spaced ? line.indexOf('0x') : -1;
  const distances = address < 0 ? undefined : signs.map((at) => address - at);
  return [{ values: found, placed: false, distances }, squeezed(rest)];
}

function placed(found: readonly number[], signs: readonly number[], indent: number): number[] | null {
  for (const { width, sign } of LAYOUTS) {
    const events = signs.map((at) => (at - indent - sign) / width);
    if (!events.every((event) => Number.isInteger(event) && event >= 0 && event < MAX_EVENTS)) continue;
    return Array.from({ length: events.at(-1)! + 1 }, (_, event) => found[events.indexOf(event)] ?? 0);
  }
  return null;
}

/** Places the percentages of a region's rows by those of a row that has them all. */
function aligned(rows: readonly Columns[], events: number): Columns[] {
  const full = rows.find(({ distances }) => distances?.length === events)?.distances;
  return rows.map((row) => {
    const { values, distances } = row;
    if (!full || !distances?.every((distance) => full.includes(distance))) return row;
    return { values: full.map((distance) => values[distances.indexOf(distance)] ?? 0), placed: true };
  });
}

/** Whether it is unknown which events a line's percentages belong to. */
export function isAmbiguous({ values, placed }: Columns, events: number): boolean {
  return !placed && values.length < events;
}

/** Each row's percentages by event, or null where the region's totals leave more than one place for them. */
export function percentsByEvent(
  printed: readonly Columns[],
  total: Columns | null,
  events: number,
): (readonly number[] | null)[] {
  const rows = aligned(printed, events);
  const clear = rows.filter((row) => row.values.length > 0 && !isAmbiguous(row, events));
  // The most that the ambiguous rows can hold of each event. A region is printed only for samples of the first.
  const room = Array.from({ length: events }, (_, event) => {
    if (!total || (isAmbiguous(total, events) && total.values.length > 1)) return Infinity;
    if (event >= total.values.length) return -1;
    const rounding = 0.005 * (clear.length + 2);
    return clear.reduce((rest, { values }) => rest - (values[event] ?? 0), total.values[event]! + rounding);
  });
  return rows.map((row) => {
    if (!isAmbiguous(row, events)) return row.values;
    const least = Math.min(...row.values);
    const owners = [...room.keys()].filter((event) => room[event]! >= least);
    return owners.length === row.values.length ? room.map((_, event) => row.values[owners.indexOf(event)] ?? 0) : null;
  });
}
