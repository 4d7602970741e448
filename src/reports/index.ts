import type { Comparison } from '../model/comparison.ts';
import type { Report } from '../model/profile.ts';
import type { ReportOptions } from '../model/report-options.ts';

export type Renderer<Subject> = (subject: Subject, options: ReportOptions) => string | Uint8Array;

export interface Format {
  /** The endings of `--out` that choose it. */
  extensions: readonly string[];
  /** `pieces` gives what `render` does a profile at a time, so that a long report need not be in memory at once. */
  report(): Promise<{ render: Renderer<Report>; pieces?(report: Report, options: ReportOptions): Generator<string> }>;
  comparison?(): Promise<{ render: Renderer<Comparison> }>;
}

/** Each renderer is loaded when it is used. */
export const FORMATS = {
  text: {
    extensions: ['.txt'],
    report: () => import('./text.ts'),
    comparison: () => import('./comparison/text.ts'),
  },
  json: {
    extensions: ['.json'],
    report: () => import('./json.ts'),
    comparison: () => import('./comparison/json.ts'),
  },
  markdown: {
    extensions: ['.md', '.markdown'],
    report: () => import('./markdown.ts'),
    comparison: () => import('./comparison/markdown.ts'),
  },
  html: {
    extensions: ['.html', '.htm'],
    report: () => import('./html.ts'),
    comparison: () => import('./comparison/html.ts'),
  },
  perf: { extensions: ['.perf'], report: () => import('./perf.ts') },
  perfasm: { extensions: ['.perfasm'], report: () => import('./perfasm.ts') },
  folded: { extensions: ['.folded', '.collapsed'], report: () => import('./folded.ts') },
  speedscope: { extensions: ['.speedscope.json', '.speedscope'], report: () => import('./speedscope.ts') },
  pprof: { extensions: ['.pprof', '.pb.gz'], report: () => import('./pprof.ts') },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;
