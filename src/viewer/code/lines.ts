import type { Run } from '../../view/folding.ts';
import type { CodeRow } from '../../view/page/types.ts';

export type Span = Pick<Run, 'first' | 'last'>;

export const LINE_HEIGHT = 20;

/** One line on the screen: a row, the caption or gap before it, or a fold from `row` to `last`. */
export interface CodeLine {
  kind: 'row' | 'caption' | 'gap' | 'fold';
  row: number;
  last: number;
}

export interface CodeLines {
  lines: CodeLine[];
  /** For each row, its line or that of its fold. */
  lineOf: Int32Array;
}

export function codeLinesOf(rows: readonly CodeRow[], runs: readonly Run[]): CodeLines {
  const lines: CodeLine[] = [];
  const lineOf = new Int32Array(rows.length).fill(-1);
  for (const { first, last, folded } of runs) {
    if (folded) {
      lineOf.fill(lines.push({ kind: 'fold', row: first, last }) - 1, first, last + 1);
      continue;
    }
    for (let row = first; row <= last; row++) {
      if (rows[row]!.gapBefore) lines.push({ kind: 'gap', row, last: row });
      if (rows[row]!.caption) lines.push({ kind: 'caption', row, last: row });
      lineOf[row] = lines.push({ kind: 'row', row, last: row }) - 1;
    }
  }
  return { lines, lineOf };
}

export function holds({ first, last }: Span, row: number | undefined): boolean {
  return row !== undefined && first <= row && row <= last;
}

export function hottestRow(rows: readonly CodeRow[]): number {
  return rows.reduce((best, { heat = 0 }, row) => (heat > (rows[best]!.heat ?? 0) ? row : best), 0);
}
