import type { VNode } from 'preact';
import { type Arrow, layOutArrows } from '../../view/arrows.ts';
import { classes } from '../parts/text.tsx';
import type { Range } from '../parts/virtual-list.tsx';
import { type CodeLines, LINE_HEIGHT } from './lines.ts';

const LANES = 8;
const LANE_WIDTH = 8;
const TIP_WIDTH = 12;
const CORNER = 5;

export interface Gutter {
  arrows: Arrow[];
  width: number;
}

/** `jumpOf` gives the row that a row jumps to. A jump into folded code gets no arrow. */
export function gutterOf(
  { lines, lineOf }: CodeLines,
  jumpOf: (row: number) => number | undefined,
  closesLoop: (row: number) => boolean = () => true,
): Gutter {
  const jumps = lines.flatMap(({ kind, row }, from) => {
    const to = lineOf[(kind === 'row' ? jumpOf(row) : undefined) ?? -1] ?? -1;
    if (lines[to]?.kind !== 'row') return [];
    return [{ from, to, outsideLoop: !closesLoop(row) }];
  });
  const arrows = layOutArrows(jumps, lines.length, LANES);
  return { arrows, width: TIP_WIDTH + LANE_WIDTH * arrows.reduce((most, { lane }) => Math.max(most, lane + 1), 0) };
}

function pathOf({ sources, target, top, bottom, lane }: Arrow, width: number, { first, end }: Range): string {
  const x = width - TIP_WIDTH - LANE_WIDTH * lane - 2.5;
  const tip = width - 2;
  const y = (line: number): number => (Math.max(first - 1, Math.min(end, line)) - first + 0.5) * LINE_HEIGHT + 0.5;
  const joins = sources.filter((line) => line > top && line < bottom && line >= first && line < end);
  return [
    `M${tip} ${y(top)}H${x + CORNER}q${-CORNER} 0 ${-CORNER} ${CORNER}`,
    `V${y(bottom) - CORNER}q0 ${CORNER} ${CORNER} ${CORNER}H${tip}`,
    ...joins.map((line) => `M${x} ${y(line)}H${tip}`),
    `M${tip - 4} ${y(target) - 3.5}l4 3.5l-4 3.5`,
  ].join('');
}

interface ArrowsProps {
  gutter: Gutter;
  range: Range;
  /** The arrows that start or end on this line stand out. */
  line?: number;
  /** A further CSS class. */
  kind?: string;
}

/** The arrows beside the lines that are drawn. */
export function Arrows({ gutter: { arrows, width }, range, line = -1, kind }: ArrowsProps): VNode {
  return (
    <svg
      class={classes('arrows', kind)}
      aria-hidden="true"
      width={width}
      height={(range.end - range.first) * LINE_HEIGHT}
    >
      {arrows
        .filter(({ top, bottom }) => bottom >= range.first && top < range.end)
        .map((arrow) => (
          <path
            key={`${arrow.top} ${arrow.lane}`}
            class={classes(arrow.loop && 'back', (arrow.target === line || arrow.sources.includes(line)) && 'lit')}
            d={pathOf(arrow, width, range)}
          />
        ))}
    </svg>
  );
}
