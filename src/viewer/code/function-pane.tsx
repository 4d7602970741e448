import type { ComponentChildren, VNode } from 'preact';
import type { PageFinding } from '../../view/page/types.ts';
import { FindingChips } from '../parts/findings.tsx';
import type { Route } from '../route.ts';
import { Sidebar, type SidebarEntry } from './sidebar.tsx';

interface FunctionPaneProps {
  entries: SidebarEntry[];
  findings: readonly PageFinding[];
  route: Route;
  fn: number;
  name: string;
  origin: string;
  facts: ComponentChildren;
  children: ComponentChildren;
}

/** The frame around a listing or a diff: the other functions, and this one's name and findings. */
export function FunctionPane({
  entries,
  findings,
  route,
  fn,
  name,
  origin,
  facts,
  children,
}: FunctionPaneProps): VNode {
  return (
    <div class="split">
      <Sidebar entries={entries} fn={fn} route={route} />
      <div class="pane">
        <header class="function">
          <h1>
            {name} {origin && <span class="chip">{origin}</span>}
          </h1>
          <p class="clip">{facts}</p>
          <FindingChips findings={findings} route={route} fn={fn} />
        </header>
        {children}
      </div>
    </div>
  );
}
