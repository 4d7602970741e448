import { isSampled, shownFunctions } from '../../analysis/selection.ts';
import { sourceCostsOf } from '../../analysis/source-costs.ts';
import type { Finding } from '../../model/finding.ts';
import type { Profile, Report } from '../../model/profile.ts';
import type { ReportOptions } from '../../model/report-options.ts';
import { formatCount, formatPercent } from '../numbers.ts';
import type { Line } from '../segments.ts';
import type { Table } from '../table.ts';
import { accountLines, platformOf } from './account.ts';
import { type Breakdown, breakdownsOf } from './breakdowns.ts';
import { type FindingText, findingText, isListed, mainFindings } from './findings.ts';
import { callersTable, functionsTable, isFlat } from './functions.ts';
import { hasInlining, skidNotes, sourceTable } from './source.ts';

/** The answer that comes before any listing. */
export interface Summary {
  title: string;
  platform: string;
  account: Line[];
  functions: Table;
  breakdowns: Breakdown[];
  /** Callers and source, where they say more than the functions do. */
  tables: Table[];
  findings: FindingText[];
  notes: string[];
}

/** `amongCases` leaves out what the table of cases has said. */
export function summaryOf(
  profile: Profile,
  findings: readonly Finding[],
  options: ReportOptions,
  amongCases = false,
): Summary {
  const named = options.function !== null;
  const chosen = named || options.all ? shownFunctions(profile, options) : null;
  const costs = sourceCostsOf(profile, chosen);
  const about = new Set(chosen);
  const relevant = named ? findings.filter((finding) => about.has(finding.function ?? -1)) : findings;
  const showsSource = named || hasInlining(costs);
  return {
    title: profile.name,
    platform: platformOf(profile),
    account: accountLines(profile, amongCases),
    functions: functionsTable(profile, chosen, options.width),
    breakdowns: breakdownsOf(profile),
    tables: [
      ...(named ? [] : [callersTable(profile, options.width)]),
      ...(showsSource ? [sourceTable(profile, costs, options.width)] : []),
    ].filter(({ rows }) => rows.length > 0),
    findings: (chosen ? relevant.filter(isListed) : mainFindings(relevant)).map((finding) =>
      findingText(profile, finding),
    ),
    notes: [...flatNote(profile), ...(showsSource ? skidNotes(profile, relevant) : []), ...profile.notes],
  };
}

function flatNote(profile: Profile): string[] {
  let covered = 0;
  const half = profile.functions.findIndex(({ percents }) => {
    covered += percents[0] ?? 0;
    return covered >= 50;
  });
  if (!isFlat(profile) || half < 0) return [];
  const all = formatCount(profile.functions.filter(isSampled).length);
  return [
    `The profile is flat: the hottest function has ${formatPercent(profile.functions[0]!.percents[0])}, and half of the ` +
      `samples take ${formatCount(half + 1)} of its ${all} functions. Look in the page's flame graph for a caller that can do less.`,
  ];
}

/** The cases that have something to show: with `--function`, those where it matches. */
export function profilesShown({ profiles }: Report, options: ReportOptions): Profile[] {
  if (options.function === null) return profiles;
  const matching = profiles.filter((profile) => shownFunctions(profile, options).length > 0);
  return matching.length > 0 ? matching : profiles;
}
