import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** Lines from `first` up to `end`, which is left out. */
export interface Range {
  first: number;
  end: number;
}

export interface Viewport extends Range {
  scroller: RefObject<HTMLDivElement | null>;
  count: number;
  lineHeight: number;
  measure(): void;
}

/** Drawn beyond each edge, so that a quick scroll shows no blank. */
const SPARE_LINES = 20;
const MARGIN_LINES = 3;

/** Follows which lines are in sight. Each time that `reason` changes, `focus` is brought among them. */
export function useViewport(count: number, lineHeight: number, focus: number, reason: unknown): Viewport {
  const scroller = useRef<HTMLDivElement>(null);
  const [range, setRange] = useState({ first: 0, end: 0 });
  const measure = (): void => {
    if (!scroller.current) return;
    const { scrollTop, clientHeight } = scroller.current;
    const [first, end] = [Math.floor(scrollTop / lineHeight), Math.ceil((scrollTop + clientHeight) / lineHeight)];
    setRange((old) => (old.first === first && old.end === end ? old : { first, end }));
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    observer.observe(scroller.current!);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    const element = scroller.current!;
    const { scrollTop, clientHeight } = element;
    const margin = MARGIN_LINES * lineHeight;
    const top = focus * lineHeight;
    const near = top >= scrollTop - lineHeight && top <= scrollTop + clientHeight && range.end > 0;
    const nearest = Math.min(top - margin, Math.max(scrollTop, top + lineHeight + margin - clientHeight));
    element.scrollTop = near ? nearest : top - clientHeight / 2;
    measure();
  }, [reason]);
  return { ...range, scroller, count, lineHeight, measure };
}

interface VirtualListProps {
  viewport: Viewport;
  label: string;
  children(range: Range): ComponentChildren;
}

/** A long list of equal lines, of which only those in sight are in the document. */
export function VirtualList({ viewport, label, children }: VirtualListProps): VNode {
  const { scroller, count, lineHeight, measure } = viewport;
  const end = Math.min(count, viewport.end + SPARE_LINES);
  const first = Math.min(end, Math.max(0, viewport.first - SPARE_LINES));
  return (
    <section class="scroller" aria-label={label} ref={scroller} onScroll={measure}>
      <div style={{ height: `${count * lineHeight}px`, paddingTop: `${first * lineHeight}px` }}>
        <div class="lines" style={{ '--line': `${lineHeight}px` }}>
          {children({ first, end })}
        </div>
      </div>
    </section>
  );
}
