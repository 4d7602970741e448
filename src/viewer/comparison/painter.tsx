import type { VNode } from 'preact';
import { bothSides, type Change, SIDES, type SideName } from '../../model/comparison.ts';
import { plural } from '../../view/numbers.ts';
import type { ComparisonPage, PageDiff, PageDiffRow, PagePair } from '../../view/page/comparison-types.ts';
import { Arrows, gutterOf } from '../code/arrows.tsx';
import { Instruction } from '../code/instruction.tsx';
import type { CodeLines } from '../code/lines.ts';
import type { Painter } from '../code/lines-view.tsx';
import { LineText } from '../parts/text.tsx';
import { hrefOf, type Place } from '../route.ts';

/** Each change's mark and meaning. */
const CHANGES: Record<Change, [mark: string, meaning: string]> = {
  same: ['', 'the same'],
  removed: ['−', 'removed'],
  added: ['+', 'added'],
  changed: ['~', 'changed'],
  renamed: ['≈', 'other registers'],
  moved: ['↕', 'moved'],
  unknown: ['?', 'not in the other file'],
};

export function differs(row: PageDiffRow): boolean {
  return SIDES.some((side) => ['added', 'removed', 'changed'].includes(row[side]?.change ?? ''));
}

export function hrefOfRow(place: Place, row: number | undefined): string | undefined {
  return row === undefined ? undefined : hrefOf({ view: 'code', ...place, row });
}

export interface Subject {
  page: ComparisonPage;
  pair: PagePair;
  place: Place;
  diff: PageDiff;
}

export function diffPainter({ page, pair, place, diff }: Subject, layout: CodeLines): Painter {
  const { rows } = diff;
  const gutters = bothSides((side) => gutterOf(layout, (row) => rows[row]![side]?.jump));
  const width = Math.max(gutters.base.width, gutters.new.width);
  const labelWidth = rows.reduce(
    (most, row) => Math.max(most, ...SIDES.map((side) => row[side]?.label.length ?? 0)),
    0,
  );
  const half = (row: number, side: SideName, family: string | undefined): VNode => {
    const cell = rows[row]![side];
    if (!cell) return <span class="half absent" />;
    const [mark, meaning] = CHANGES[cell.change];
    return (
      <span class={`half ${cell.change}`}>
        <b class="mark" title={meaning}>
          {mark}
        </b>
        <span class={`figure s-${cell.cost?.style ?? 'text'}`}>{cell.cost?.text}</span>
        <a class="label" href={hrefOfRow(place, row)} tabIndex={-1}>
          {cell.label}
        </a>
        <Instruction texts={diff} instruction={cell} href={hrefOfRow(place, cell.jump)} family={family} />
      </span>
    );
  };
  const halves = (of: (side: SideName) => VNode): VNode[] =>
    SIDES.map((side) => (
      <span key={side} class="half">
        {of(side)}
      </span>
    ));

  return {
    kind: 'diff',
    sizes: { '--gutter': `${width}px`, '--label': `${labelWidth + 2}ch` },
    head: (
      <>
        {halves((side) => (
          <>
            <span class="figure">{pair.unit}</span>
            <span class="code clip">
              <b>{side}</b> {page.labels[side]}
            </span>
          </>
        ))}
        <span class="delta">Δ {pair.unit}</span>
      </>
    ),
    cells: (row, { family }) => (
      <>
        {half(row, 'base', family)}
        {half(row, 'new', family)}
        <span class="delta clip">
          <LineText line={rows[row]!.delta?.map((index) => diff.segments[index]!) ?? []} />
        </span>
      </>
    ),
    caption: (row) => {
      const loop = rows[row]!.loop!;
      return (
        <>
          {halves((side) => (
            <>
              <span class="figure s-loop">{loop[side].cost}</span>
              <span class="code clip s-loop">{loop[side].text}</span>
            </>
          ))}
          <span class="delta">
            <LineText line={loop.delta} />
          </span>
        </>
      );
    },
    fold: (first, last) => {
      const edits = rows.slice(first, last + 1).filter(differs).length;
      return plural(last - first + 1, 'row') + (edits > 0 ? `, ${edits} of them different` : '');
    },
    arrows: (range, { line }) =>
      SIDES.map((side) => (
        <Arrows key={side} kind={side} gutter={{ ...gutters[side], width }} range={range} line={line} />
      )),
  };
}
