// The data of a comparison's page.
import type { Change, Sides, Verdict } from '../../model/comparison.ts';
import type { PairSummary } from '../diff/summary.ts';
import type { Line, Style } from '../segments.ts';
import type { Table } from '../table.ts';
import type { CodeRow, Estimate, PageFailure, PageFinding, PageInstruction, Texts } from './types.ts';

export interface ComparisonPage {
  kind: 'comparison';
  labels: Sides<string>;
  marginPercent: number;
  /** One row for each pair. */
  cases: Table;
  pairs: PagePair[];
  failures: PageFailure[];
}

export interface PagePair extends Omit<PairSummary, 'findings'> {
  outcome: Verdict | null;
  ratio: Estimate | null;
  /** For each row of `sides`, its processes' times and their median. */
  times: { median: Estimate | null; processes: number[] }[];
  /** What the costs are in. */
  unit: string;
  findings: PageFinding[];
  /** By the pair's own indices; null for one that the page leaves out. */
  changes: (PageChange | null)[];
  /** The indices of those whose diff the summary shows. */
  featured: number[];
}

export interface PageChange {
  name: string;
  origins: string;
  costs: string;
  delta: Line;
  fate: Line;
  diff: PageDiff | null;
}

export interface PageDiff extends Texts {
  rows: PageDiffRow[];
}

/** One line of the side-by-side diff. Instructions that were removed and added in one place share lines. */
export interface PageDiffRow extends CodeRow, Partial<Sides<PageDiffCell>> {
  delta?: number[];
  /** The loop that its caption is about. */
  loop?: Sides<{ text: string; cost: string }> & { delta: Line };
}

export interface PageDiffCell extends PageInstruction {
  change: Change;
  cost?: { text: string; style: Style };
}
