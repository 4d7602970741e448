import { render } from 'preact';
import type { ComparisonPage } from '../view/page/comparison-types.ts';
import type { ReportPage } from '../view/page/types.ts';
import { ComparisonApp } from './comparison/app.tsx';
import { ReportApp } from './report/app.tsx';

/** The reverse of what reports/html/document.ts did. */
function embeddedPage(): Promise<ReportPage | ComparisonPage> {
  const text = atob(document.getElementById('data')!.textContent);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

embeddedPage().then((page) => {
  const app = page.kind === 'report' ? <ReportApp page={page} /> : <ComparisonApp page={page} />;
  render(app, document.getElementById('app')!);
});
