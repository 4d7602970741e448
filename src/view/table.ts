import { clipped, joined, type Line, padded, plain, styled, widthOf } from './segments.ts';

export interface Column {
  title: string;
  align: 'left' | 'right';
  /** It holds bars, which only repeat a number. */
  bars?: boolean;
}

export interface TableRow {
  cells: Line[];
  /** The index of the function that the row is about. */
  function?: number;
}

export interface Table {
  title: string;
  columns: Column[];
  rows: TableRow[];
}

export const left = (title: string): Column => ({ title, align: 'left' });
export const right = (title: string): Column => ({ title, align: 'right' });
export const BARS: Column = { title: '', align: 'left', bars: true };

/** A table without the columns that no row fills. */
export function tableOf(title: string, columns: Column[], rows: TableRow[]): Table {
  const used = columns.map((_, index) => rows.some(({ cells }) => cells[index]?.length));
  return {
    title,
    columns: columns.filter((_, index) => used[index]),
    rows: rows.map((row) => ({
      ...row,
      cells: columns.flatMap((_, index) => (used[index] ? [row.cells[index] ?? []] : [])),
    })),
  };
}

/** The column titles and the rows, aligned and indented, without the table's own title. */
export function tableLines({ columns, rows }: Table, width: number | null): Line[] {
  const titles = columns.map(({ title }) => styled('dim', title));
  const grid = [...(titles.some((title) => title.length > 0) ? [titles] : []), ...rows.map(({ cells }) => cells)];
  const widths = columns.map((_, index) => grid.reduce((most, cells) => Math.max(most, widthOf(cells[index]!)), 0));
  return grid.map((cells) => {
    const aligned = cells.map((cell, index) => padded(cell, widths[index]!, columns[index]!.align));
    return clipped([...plain('  '), ...joined(aligned, plain('  '))], width);
  });
}
