import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { foldRuns } from '../../view/folding.ts';
import type { CodeRow } from '../../view/page/types.ts';
import { listKeys, useKeys, within } from '../keys.ts';
import { useViewport, VirtualList } from '../parts/virtual-list.tsx';
import { type CodeLines, codeLinesOf, holds, hottestRow, LINE_HEIGHT } from './lines.ts';
import { type Attention, Lines, type Painter } from './lines-view.tsx';
import { Minimap } from './minimap.tsx';

interface CodeViewProps {
  rows: readonly CodeRow[];
  /** Called again when this function or the folding changes. */
  painterOf(layout: CodeLines): Painter;
  selected: number | undefined;
  select(row: number | undefined): void;
  /** Where Enter leads from a row. */
  hrefFrom(row: number): string | undefined;
  /** The rows that n and p visit, in order. */
  stops: readonly number[];
  marked: readonly number[] | undefined;
}

/** Code with its folds, keys and minimap. */
export function CodeView({ rows, painterOf, selected, select, hrefFrom, stops, marked }: CodeViewProps): VNode {
  const [unfolded, setUnfolded] = useState(false);
  const [opened, setOpened] = useState<readonly number[]>([]);
  const [pointed, setPointed] = useState<Attention>({});
  const markedRows = useMemo(() => new Set(marked), [marked]);
  const runs = useMemo(() => foldRuns(rows.length, (row) => !!rows[row]!.warm), [rows]);
  const hottest = useMemo(() => hottestRow(rows), [rows]);

  // A fold that the selection enters opens at once, and stays open when it leaves.
  const entered = runs.find((run) => run.folded && holds(run, selected) && !opened.includes(run.first))?.first;
  const unfold = (first: number | undefined): void => {
    if (first !== undefined) setOpened([...opened, first]);
  };
  useLayoutEffect(() => unfold(entered), [entered]);
  const layout = useMemo(() => {
    const open = new Set([...opened, entered]);
    const shown = runs.map((run) => ({ ...run, folded: run.folded && !unfolded && !open.has(run.first) }));
    return codeLinesOf(rows, shown);
  }, [rows, runs, opened, entered, unfolded]);
  const painter = useMemo(() => painterOf(layout), [painterOf, layout]);
  const { lines, lineOf } = layout;
  const focus = selected ?? hottest;
  const viewport = useViewport(lines.length, LINE_HEIGHT, lineOf[focus]!, `${focus} ${unfolded}`);

  const step = (by: number): void => {
    const visible = lines.filter(({ kind }) => kind === 'row');
    const at = visible.findIndex(({ row }) => row >= focus) + (selected === undefined && Math.abs(by) === 1 ? 0 : by);
    select(visible[within(visible.length, at)]?.row);
  };
  const toggleFolds = (): void => {
    setOpened([]);
    setUnfolded(!unfolded);
  };
  useKeys({
    ...listKeys(step),
    n: () => select(stops.find((row) => row > (selected ?? -1)) ?? stops[0]),
    p: () => select(stops.findLast((row) => row < (selected ?? rows.length)) ?? stops.at(-1)),
    u: toggleFolds,
    Escape: () => select(undefined),
    Enter: () => {
      location.hash = (selected !== undefined && hrefFrom(selected)) || location.hash;
    },
  });

  const attentionAt = ({ target }: PointerEvent): Attention => {
    const line = (target as Element).closest<HTMLElement>('[data-line]')?.dataset.line;
    return { family: (target as HTMLElement).dataset.family, line: line === undefined ? undefined : Number(line) };
  };
  const selectPointed = (event: PointerEvent): void => {
    const line = lines[attentionAt(event).line ?? -1];
    if (line?.kind === 'row') select(line.row);
  };
  const attention = { family: pointed.family, line: pointed.line ?? lineOf[selected ?? -1] };
  return (
    <div class={`code-view ${painter.kind}`} style={painter.sizes}>
      <div class="line head">{painter.head}</div>
      <button type="button" class="unfold" disabled={!runs.some(({ folded }) => folded)} onClick={toggleFolds}>
        {unfolded ? 'Fold' : 'Unfold'}
      </button>
      <div
        class="body"
        onPointerOver={(event) => setPointed(attentionAt(event))}
        onPointerLeave={() => setPointed({})}
        onPointerUp={selectPointed}
      >
        <VirtualList viewport={viewport} label="Code">
          {(range) => <Lines {...{ layout, painter, range, attention, selected, unfold }} marked={markedRows} />}
        </VirtualList>
      </div>
      <Minimap lines={lines} rows={rows} viewport={viewport} />
    </div>
  );
}
