import type { ComponentChildren, VNode } from 'preact';
import { textOf } from '../../view/segments.ts';
import type { Table, TableRow } from '../../view/table.ts';
import { classes, LineText } from './text.tsx';

interface TableProps {
  table: Table;
  /** Where a row leads. Its name becomes the link. */
  hrefOf(row: TableRow, index: number): string | undefined;
  current?: number;
  /** Drawn in place of the bars. */
  plot?: { axis: ComponentChildren; of(index: number): ComponentChildren };
}

export function DataTable({ table: { columns, rows }, hrefOf, current, plot }: TableProps): VNode {
  const named = columns.findIndex(({ title }) => ['case', 'function', 'method'].includes(title));
  const filling = plot ? -1 : named;
  const classOf = (at: number): string =>
    classes(columns[at]!.align, at === filling && 'fills', columns[at]!.bars && (plot ? 'plot' : 'bars'));
  return (
    <div class="table">
      <table>
        <thead>
          <tr>
            {columns.map(({ title, bars }, at) => (
              <th key={at} class={classOf(at)}>
                {bars ? plot?.axis : title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => {
            const href = hrefOf(row, index);
            return (
              <tr key={index} class={classes(index === current && 'current')}>
                {row.cells.map((cell, at) => {
                  const content = plot && columns[at]!.bars ? plot.of(index) : <LineText line={cell} />;
                  return (
                    <td key={at} class={classOf(at)} title={at === named ? textOf(cell) : undefined}>
                      {href && at === named ? <a href={href}>{content}</a> : content}
                    </td>
                  );
                })}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
