import type { Syntax } from './operation.ts';

/** How a report is drawn. */
export interface ReportOptions {
  syntax: Syntax;
  /** No syntax was asked for, so JSON spells imported instructions as their file did. */
  keepSpelling: boolean;
  /** Show only the functions whose name or symbol matches this glob. */
  function: string | null;
  /** Show every sampled function, with nothing folded. */
  all: boolean;
  color: boolean;
  /** The terminal's columns; null where the output is no terminal. */
  width: number | null;
  /** For the perfasm layout: the least share of a printed region, its lines of margin, and the rows of each table. */
  threshold: number;
  margin: number;
  top: number;
}

export const DEFAULT_REPORT_OPTIONS: ReportOptions = {
  syntax: 'intel',
  keepSpelling: true,
  function: null,
  all: false,
  color: false,
  width: null,
  threshold: 10,
  margin: 10,
  top: 20,
};
