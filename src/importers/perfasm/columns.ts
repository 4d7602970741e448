import { MAX_EVENTS } from '../shared/limits.ts';
import { decimal, squeezed } from '../shared/lines.ts';

/** The percentages that start a line. perfasm leaves a column blank where its event has no samples. */
export interface Columns {
  /** By event where `placed`; otherwise as they stood, since squeezed spaces hide which columns were blank. */
  values: readonly number[];
  placed: boolean;
}

export const BLANK: Columns = { values: [], placed: true };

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
  const values = indent === null || /^ [^ ]/.test(rest) ? null : placed(found, signs, indent);
  return [{ values: values ?? found, placed: values !== null }, squeezed(rest)];
}

function placed(found: readonly number[], signs: readonly number[], indent: number): number[] | null {
  for (const { width, sign } of LAYOUTS) {
    const events = signs.map((at) => (at - indent - sign) / width);
    if (!events.every((event) => Number.isInteger(event) && event >= 0 && event < MAX_EVENTS)) continue;
    return Array.from({ length: events.at(-1)! + 1 }, (_, event) => found[events.indexOf(event)] ?? 0);
  }
  return null;
}

/** Whether it is unknown which events a line's percentages belong to. */
export function isAmbiguous({ values, placed }: Columns, events: number): boolean {
  return !placed && values.length < events;
}

/**
 * The events that the ambiguous rows of a region must belong to: those whose total the other rows leave unexplained.
 */
export function unexplainedEvents(rows: readonly Columns[], total: Columns | null, events: number): number[] {
  if (!total || isAmbiguous(total, events)) return total?.values.length === 1 ? [0] : [];
  const clear = rows.filter((row) => row.values.length > 0 && !isAmbiguous(row, events));
  const rounding = 0.006 * Math.sqrt(clear.length + 1);
  return Array.from({ length: events }, (_, event) => event).filter(
    (event) => clear.reduce((rest, { values }) => rest - (values[event] ?? 0), total.values[event] ?? 0) > rounding,
  );
}
