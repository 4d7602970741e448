import type { VNode } from 'preact';
import type { ComparisonPage } from '../../view/page/comparison-types.ts';
import { within } from '../keys.ts';
import { useRoute } from '../route.ts';
import { Shell } from '../shell.tsx';
import { Diff } from './diff.tsx';
import { Summary } from './summary.tsx';

export function ComparisonApp({ page }: { page: ComparisonPage }): VNode {
  const [asked, replace] = useRoute();
  const index = within(page.pairs.length, asked.case);
  const pair = page.pairs[index];
  const views = { summary: 'Summary', ...(pair?.changes.some(Boolean) ? { code: 'Diff' } : {}) };
  const route = { ...asked, case: index, view: Object.hasOwn(views, asked.view) ? asked.view : 'summary' };
  return (
    <Shell route={route} views={views} cases={page.pairs.map(({ title }) => title)}>
      {route.view === 'summary' && <Summary page={page} route={route} />}
      {route.view === 'code' && <Diff page={page} pair={pair!} route={route} replace={replace} />}
    </Shell>
  );
}
