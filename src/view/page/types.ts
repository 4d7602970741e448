// What the HTML report hands to the viewer: plain JSON, with all analysis and wording done.
import type { CodeRole } from '../../model/profile.ts';
import type { TimeScale } from '../numbers.ts';
import type { Line, Segment } from '../segments.ts';
import type { FindingText } from '../summary/findings.ts';
import type { Summary } from '../summary/index.ts';
import type { Table } from '../table.ts';

export interface ReportPage {
  kind: 'report';
  cases: Table;
  profiles: PageProfile[];
  failures: PageFailure[];
}

export interface PageFailure {
  name: string;
  lines: string[];
}

/** A value with its interval, to plot. */
export interface Estimate {
  value: number;
  low: number | null;
  high: number | null;
  text: string;
}

export interface PageProfile extends Omit<Summary, 'findings'> {
  timing: Estimate | null;
  events: string[];
  scale: TimeScale | null;
  findings: PageFinding[];
  regions: { heading: Line; function: number; row: number; last: number }[];
  /** By the profile's own indices. */
  allFunctions: PageFunction[];
  /** The indices of those that the function table lists. */
  listed: number[];
  flame: Flame | null;
}

export interface PageFinding extends FindingText {
  function: number | null;
  rows: number[];
  /** One of the few that matter. */
  main: boolean;
}

export interface PageFunction {
  name: string;
  origin: string;
  compilation: string;
  module: string | null;
  role: CodeRole;
  optimized: boolean | null;
  percents: (number | null)[];
  inclusive: number | null;
  nsPerOp: number | null;
  size: number | null;
  /** `omitted` is code that the profile has, but that is too cold for the page. */
  listing: PageListing | 'omitted' | null;
}

/** What a function's rows index. */
export interface Texts {
  segments: Segment[];
  /** Inline chains, innermost first. */
  chains: PageScope[][];
}

export interface PageScope {
  place: string;
  line: number | null;
  method: string;
  file: string | null;
  text: string;
}

export interface PageListing extends Texts {
  rows: PageRow[];
  /** The characters that most instructions fit in. */
  codeWidth: number;
  /** The shares are of the function, not of the profile. */
  local: boolean;
}

/** What a listing's rows and a diff's have in common. Here and below, what does not apply is left out. */
export interface CodeRow {
  /** Its percentage of the listing. */
  heat?: number;
  /** How many loops hold it. */
  depth?: number;
  /** Describes the loop that begins here. */
  caption?: string;
  gapBefore?: true;
  /** It is shown before anything is unfolded. */
  warm?: true;
}

export interface PageInstruction {
  label: string;
  code: number[];
  remarks?: number[];
  /** The row that it jumps to. */
  jump?: number;
  chain?: number;
  note?: string;
}

export interface PageRow extends CodeRow, PageInstruction {
  /** One for each event. */
  shares?: number[];
  nsPerOp?: number;
  /** Its jump closes a loop. */
  back?: true;
  /** The function that it calls. */
  callee?: number;
}

/** A call tree in columns, each frame before its callees. Starts and widths are percentages of the profile. */
export interface Flame {
  functions: number[];
  /** -1 for a root. */
  parents: number[];
  depths: number[];
  starts: number[];
  widths: number[];
}
