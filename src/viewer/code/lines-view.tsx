import type { ComponentChildren, VNode } from 'preact';
import { classes } from '../parts/text.tsx';
import type { Range } from '../parts/virtual-list.tsx';
import type { CodeLine, CodeLines } from './lines.ts';

/** What the reader points at. */
export interface Attention {
  family?: string;
  /** The line under the pointer, or else the selected one. */
  line?: number;
}

/** How one kind of code is drawn: a listing or a diff. */
export interface Painter {
  /** Its CSS class, and the variables that size its columns. */
  kind: string;
  sizes: Record<string, string>;
  head: ComponentChildren;
  cells(row: number, attention: Attention): ComponentChildren;
  caption(row: number): ComponentChildren;
  /** What a fold hides. */
  fold(first: number, last: number): string;
  arrows(range: Range, attention: Attention): ComponentChildren;
}

interface LinesProps {
  layout: CodeLines;
  painter: Painter;
  range: Range;
  attention: Attention;
  selected?: number;
  marked?: ReadonlySet<number>;
  unfold?(row: number): void;
}

export function Lines({ layout, painter, range, attention, selected, marked, unfold }: LinesProps): VNode {
  const between = ({ kind, row, last }: CodeLine): ComponentChildren => {
    if (kind === 'caption') return painter.caption(row);
    if (kind === 'gap') return <span class="aside">⋯ code that the file leaves out</span>;
    return (
      <button type="button" class="aside" tabIndex={-1} onClick={() => unfold?.(row)}>
        ⋯ {painter.fold(row, last)}
      </button>
    );
  };
  return (
    <>
      {layout.lines.slice(range.first, range.end).map((line, at) => {
        const { kind, row } = line;
        const own = kind === 'row';
        const state = own && classes(row === selected && 'selected', marked?.has(row) && 'marked');
        return (
          <div key={kind + row} class={classes('line', kind, state)} data-line={range.first + at}>
            {own ? painter.cells(row, attention) : between(line)}
          </div>
        );
      })}
      {painter.arrows(range, attention)}
    </>
  );
}
