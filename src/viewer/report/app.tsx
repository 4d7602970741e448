import type { VNode } from 'preact';
import type { ReportPage } from '../../view/page/types.ts';
import { within } from '../keys.ts';
import { useRoute } from '../route.ts';
import { Shell } from '../shell.tsx';
import { FlameGraph } from './flame.tsx';
import { Functions } from './functions.tsx';
import { Listing } from './listing.tsx';
import { Summary } from './summary.tsx';

export function ReportApp({ page }: { page: ReportPage }): VNode {
  const [asked, replace] = useRoute();
  const index = within(page.profiles.length, asked.case);
  const profile = page.profiles[index];
  const views = {
    summary: 'Summary',
    ...(profile?.allFunctions.length ? { code: 'Listing', functions: 'Functions' } : {}),
    ...(profile?.flame ? { flame: 'Flame graph' } : {}),
  };
  const route = { ...asked, case: index, view: Object.hasOwn(views, asked.view) ? asked.view : 'summary' };
  return (
    <Shell route={route} views={views} cases={page.profiles.map(({ title }) => title)}>
      {route.view === 'summary' && <Summary page={page} route={route} />}
      {route.view === 'code' && <Listing profile={profile!} route={route} replace={replace} />}
      {route.view === 'functions' && <Functions profile={profile!} route={route} />}
      {route.view === 'flame' && <FlameGraph profile={profile!} flame={profile!.flame!} route={route} />}
    </Shell>
  );
}
