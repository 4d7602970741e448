import type { ComponentChildren, VNode } from 'preact';
import type { CodeRow } from '../../view/page/types.ts';
import { Card } from '../parts/text.tsx';
import { hrefOf, type Place } from '../route.ts';
import { type CodeLines, codeLinesOf, hottestRow, LINE_HEIGHT, type Span } from './lines.ts';
import { Lines, type Painter } from './lines-view.tsx';

interface PreviewProps {
  title: ComponentChildren;
  place: Place;
  rows: readonly CodeRow[];
  span: Span;
  painterOf(layout: CodeLines): Painter;
}

const MOST_ROWS = 30;
const SPARE_ROWS = 12;

/** The rows around the hottest one of a span, up to the cold code on either side. */
function heartOf(rows: readonly CodeRow[], span: Span): Span & { hottest: number } {
  const hottest = span.first + hottestRow(rows.slice(span.first, span.last + 1));
  const open = (row: number): boolean => row >= span.first && row <= span.last && !!rows[row]?.warm;
  let [first, last] = [hottest, hottest];
  while (last - first + 1 < MOST_ROWS && (open(first - 1) || open(last + 1))) {
    if (open(first - 1)) first--;
    if (open(last + 1)) last++;
  }
  // A loop that the limit cut near its end is shown whole after all.
  const loopEnd = (from: number, step: number): number => {
    const depth = rows[from]!.depth ?? Infinity;
    for (let row = from; Math.abs(row - from) <= SPARE_ROWS; row += step) {
      if (!open(row + step) || (rows[row + step]!.depth ?? 0) < depth) return row;
    }
    return from;
  };
  return { first: loopEnd(first, -1), last: loopEnd(last, 1), hottest };
}

/** A piece of a listing or diff, in the summary. */
export function Preview({ title, place, rows, span, painterOf }: PreviewProps): VNode {
  const { hottest, ...heart } = heartOf(rows, span);
  const layout = codeLinesOf(rows, [{ ...heart, folded: false }]);
  const painter = painterOf(layout);
  const range = { first: 0, end: layout.lines.length };
  return (
    <Card title={title} aside={<a href={hrefOf({ view: 'code', ...place, row: hottest })}>Open →</a>}>
      <div class={`preview ${painter.kind}`} style={{ ...painter.sizes, '--line': `${LINE_HEIGHT}px` }}>
        <div class="line head">{painter.head}</div>
        <div class="lines">
          <Lines layout={layout} painter={painter} range={range} attention={{}} />
        </div>
      </div>
    </Card>
  );
}
