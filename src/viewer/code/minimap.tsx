import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { CodeRow } from '../../view/page/types.ts';
import { percentOf } from '../parts/text.tsx';
import type { Viewport } from '../parts/virtual-list.tsx';
import type { CodeLine } from './lines.ts';

interface MinimapProps {
  lines: readonly CodeLine[];
  rows: readonly CodeRow[];
  viewport: Viewport;
}

const MOST_BANDS = 240;
/** A short listing does not stretch over the whole height. */
const LEAST_BANDS = 160;

/** The heat and the loops of all lines, as paths in a box that is 100 wide and one high for each band. */
function shapesOf(lines: readonly CodeLine[], rows: readonly CodeRow[]): { bands: number; paths: VNode[] } {
  const bands = Math.min(lines.length, MOST_BANDS);
  const heats = new Float64Array(bands);
  const depths = new Float64Array(bands);
  lines.forEach(({ kind, row }, line) => {
    const band = Math.floor((line * bands) / lines.length);
    if (kind === 'row') heats[band]! += rows[row]!.heat ?? 0;
    if (kind !== 'fold') depths[band] = Math.max(depths[band]!, rows[row]!.depth ?? 0);
  });
  const hottest = Math.max(...heats);
  const path = (kind: string, values: Float64Array, left: number, widthOf: (value: number) => number): VNode => {
    const boxes = Array.from(values, (value, band) =>
      value > 0 ? `M${left} ${band}h${widthOf(value)}v1H${left}z` : '',
    );
    return <path key={kind} class={kind} d={boxes.join('')} />;
  };
  return {
    bands,
    paths: [
      path('loops', depths, 4, (depth) => 5 * Math.min(depth, 4)),
      path('heat', heats, 28, (heat) => Math.max(4, (68 * heat) / hottest)),
    ],
  };
}

/** The whole listing in small. Pressing or dragging in it scrolls there. */
export function Minimap({ lines, rows, viewport }: MinimapProps): VNode {
  const { bands, paths } = useMemo(() => shapesOf(lines, rows), [lines, rows]);
  const scroll = (event: PointerEvent): void => {
    if (event.buttons !== 1) return;
    const map = event.currentTarget as Element;
    const { top, height } = map.getBoundingClientRect();
    const scroller = viewport.scroller.current!;
    map.setPointerCapture(event.pointerId);
    scroller.scrollTop = ((event.clientY - top) / height) * scroller.scrollHeight - scroller.clientHeight / 2;
  };
  const seen = (Math.min(viewport.end, lines.length) - viewport.first) / lines.length;
  return (
    <div class="minimap">
      <div
        style={{ height: percentOf(Math.min(1, bands / LEAST_BANDS)) }}
        onPointerDown={scroll}
        onPointerMove={scroll}
      >
        <svg aria-hidden="true" viewBox={`0 0 100 ${bands}`} preserveAspectRatio="none">
          {paths}
        </svg>
        <i style={{ top: percentOf(viewport.first / lines.length), height: percentOf(seen) }} />
      </div>
    </div>
  );
}
