import type { VNode } from 'preact';
import { fittedName } from '../../view/names.ts';
import { useKeys, within } from '../keys.ts';
import { classes } from '../parts/text.tsx';
import { useViewport, VirtualList } from '../parts/virtual-list.tsx';
import { hrefOf, navigate, type Route } from '../route.ts';

export interface SidebarEntry {
  fn: number;
  name: string;
  detail: string;
  figure: string;
  style: string;
}

const ENTRY_HEIGHT = 44;
const NAME_ROOM = 30;

/** The functions that have code, beside the one that is shown. */
export function Sidebar({ entries, fn, route }: { entries: SidebarEntry[]; fn: number; route: Route }): VNode {
  const current = entries.findIndex((entry) => entry.fn === fn);
  const viewport = useViewport(entries.length, ENTRY_HEIGHT, Math.max(0, current), fn);
  const routeTo = (entry: SidebarEntry | undefined): Route => ({ view: 'code', case: route.case, fn: entry?.fn });
  const step = (by: number): void => navigate(routeTo(entries[within(entries.length, current + by)]));
  useKeys({ '[': () => step(-1), ']': () => step(1) });
  return (
    <aside class="sidebar" hidden={entries.length === 1 && current === 0}>
      <VirtualList viewport={viewport} label="Functions with code">
        {({ first, end }) =>
          entries.slice(first, end).map((entry) => (
            <a
              key={entry.fn}
              class={classes('entry', entry.fn === fn && 'current')}
              href={hrefOf(routeTo(entry))}
              title={entry.name}
              tabIndex={-1}
            >
              <code class="clip">{fittedName(entry.name, NAME_ROOM)}</code>
              <b class={`s-${entry.style}`}>{entry.figure}</b>
              <small class="clip">{entry.detail}</small>
            </a>
          ))
        }
      </VirtualList>
    </aside>
  );
}
