import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { formatPercent } from '../../view/numbers.ts';
import type { Flame, PageFunction, PageProfile } from '../../view/page/types.ts';
import { useKeys } from '../keys.ts';
import { matcherOf, SearchBox } from '../parts/search.tsx';
import { classes, percentOf } from '../parts/text.tsx';
import { hrefOf, navigate, type Route } from '../route.ts';

const FRAME_HEIGHT = 22;
/** As fractions of the graph's width. */
const NARROWEST = 0.0015;
const NARROWEST_NAMED = 0.02;
const ALL = -1;

const KINDS = ['program', 'unoptimized', 'library', 'runtime', 'kernel', 'harness or unknown'];

function kindOf({ role, optimized }: PageFunction): number {
  if (optimized === false) return 1;
  return { user: 0, library: 2, runtime: 3, kernel: 4, harness: 5, unknown: 5 }[role];
}

/** The frames that are wide enough to see when `zoom` fills the graph, with its callers. */
function framesUnder({ parents, widths }: Flame, zoom: number): number[] {
  const frames: number[] = [];
  for (let frame = zoom; frame !== ALL; frame = parents[frame]!) frames.unshift(frame);
  const inside = new Set([zoom]);
  const least = NARROWEST * (widths[zoom] ?? 100);
  parents.forEach((parent, frame) => {
    if (!inside.has(parent) || widths[frame]! < least) return;
    inside.add(frame);
    frames.push(frame);
  });
  return frames;
}

/** The percentage of samples that have a matching function anywhere on their stack. */
function matchedPercent({ parents, functions, widths }: Flame, matching: readonly boolean[]): number {
  const covered: boolean[] = [];
  return parents.reduce((sum, parent, frame) => {
    covered[frame] = covered[parent] || matching[functions[frame]!]!;
    return covered[frame] && !covered[parent] ? sum + widths[frame]! : sum;
  }, 0);
}

export function FlameGraph({ profile, flame, route }: { profile: PageProfile; flame: Flame; route: Route }): VNode {
  const { functions, parents, depths, starts, widths } = flame;
  const [zoom, setZoom] = useState(ALL);
  const [pointed, setPointed] = useState<number | null>(null);
  const [query, setQuery] = useState('');
  const zoomed = useRef<HTMLButtonElement>(null);
  const frames = useMemo(() => framesUnder(flame, zoom), [flame, zoom]);
  const matching = useMemo(() => profile.allFunctions.map(matcherOf(query)), [profile, query]);
  const funcOf = (frame: number): PageFunction => profile.allFunctions[functions[frame]!]!;
  const routeTo = (frame: number): Route => ({ view: 'code', case: route.case, fn: functions[frame] });
  const zoomTo = (frame: number): void => {
    setZoom(frame);
    setPointed(null);
  };
  // Callees of one frame follow each other, widest first.
  const sideways = (by: number): void =>
    zoomTo(zoom !== ALL && parents[zoom + by] === parents[zoom] ? zoom + by : zoom);
  useKeys({
    'j ArrowDown': () => zoomTo(Math.max(zoom, parents.indexOf(zoom))),
    'k ArrowUp': () => zoomTo(parents[zoom] ?? ALL),
    'h ArrowLeft': () => sideways(-1),
    'l ArrowRight': () => sideways(1),
    Escape: () => zoomTo(ALL),
    Enter: () => zoom !== ALL && navigate(routeTo(zoom)),
  });
  useLayoutEffect(() => {
    zoomed.current?.scrollIntoView({ block: 'nearest' });
  }, [zoom]);

  const graph = useMemo(() => {
    const [start, width] = [starts[zoom] ?? 0, widths[zoom] ?? 100];
    return frames.map((frame) => {
      const caller = depths[frame]! < (depths[zoom] ?? 0);
      const fraction = caller ? 1 : widths[frame]! / width;
      const shade = query && !matching[functions[frame]!] ? 'faded' : caller && 'caller';
      return (
        <button
          key={frame}
          ref={frame === zoom ? zoomed : undefined}
          type="button"
          tabIndex={-1}
          class={classes('frame clip', `kind-${kindOf(funcOf(frame))}`, shade, frame === zoom && 'current')}
          style={{
            left: percentOf(caller ? 0 : (starts[frame]! - start) / width),
            width: percentOf(fraction),
            top: `${(depths[frame]! + 1) * FRAME_HEIGHT}px`,
          }}
          onPointerEnter={() => setPointed(frame)}
          onClick={() => (frame === zoom ? navigate(routeTo(frame)) : zoomTo(frame))}
        >
          {fraction >= NARROWEST_NAMED && funcOf(frame).name}
        </button>
      );
    });
  }, [frames, matching]);

  const described = pointed ?? zoom;
  const deepest = frames.reduce((most, frame) => Math.max(most, depths[frame]!), 0);
  return (
    <div class="pane flame">
      <div class="toolbar">
        <SearchBox query={query} onChange={setQuery} />
        <output class="s-dim">{query && `${formatPercent(matchedPercent(flame, matching))} of the samples`}</output>
        <ul class="legend">
          {KINDS.map((name, kind) => (
            <li key={name}>
              <i class={`kind-${kind}`} /> {name}
            </li>
          ))}
        </ul>
      </div>
      <div class="scroller" onPointerLeave={() => setPointed(null)}>
        <div class="frames" style={{ height: `${(deepest + 2) * FRAME_HEIGHT}px` }}>
          <button type="button" class="frame all" onPointerEnter={() => setPointed(ALL)} onClick={() => zoomTo(ALL)}>
            all samples
          </button>
          {graph}
        </div>
      </div>
      <footer class="toolbar">
        {described === ALL ? (
          <span class="s-dim">Click a frame to zoom in, and again for its listing.</span>
        ) : (
          <>
            <b>{formatPercent(widths[described])}</b>
            <code class="clip">{funcOf(described).name}</code>
            {funcOf(described).origin && <span class="chip">{funcOf(described).origin}</span>}
            <a href={hrefOf(routeTo(described))}>Open the listing →</a>
          </>
        )}
      </footer>
    </div>
  );
}
