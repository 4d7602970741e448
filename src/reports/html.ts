import { requireMatch } from '../analysis/selection.ts';
import type { Report } from '../model/profile.ts';
import type { ReportOptions } from '../model/report-options.ts';
import { reportPageOf } from '../view/page/report.ts';
import { documentOf } from './html/document.ts';

export function render(report: Report, options: ReportOptions): string {
  requireMatch(report.profiles, options);
  const [first, ...others] = report.profiles;
  const title = `${first?.name ?? 'No profile'}${others.length > 0 ? ` and ${others.length} more` : ''}`;
  return documentOf(title, reportPageOf(report, options));
}
