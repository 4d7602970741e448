import type { Comparison } from '../../model/comparison.ts';
import type { ReportOptions } from '../../model/report-options.ts';
import { comparisonPageOf } from '../../view/page/comparison.ts';
import { documentOf } from '../html/document.ts';

export function render(comparison: Comparison, options: ReportOptions): string {
  const { labels } = comparison;
  return documentOf(`${labels.base} → ${labels.new}`, comparisonPageOf(comparison, options));
}
