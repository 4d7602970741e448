import { findingsOf } from '../../analysis/findings/index.ts';
import { inclusivePercents } from '../../analysis/inclusive.ts';
import { isSampled, shownFunctions } from '../../analysis/selection.ts';
import type { FailedCase, Timing } from '../../model/benchmark.ts';
import type { Finding } from '../../model/finding.ts';
import type { Profile, Report } from '../../model/profile.ts';
import type { ReportOptions } from '../../model/report-options.ts';
import { compilationOf, originOf } from '../names.ts';
import { formatTime } from '../numbers.ts';
import { sectionsOf } from '../sections.ts';
import { intervalText, timeScaleOf } from '../summary/account.ts';
import { casesTable } from '../summary/cases.ts';
import { findingText, isListed, mainFindings, rowNotes } from '../summary/findings.ts';
import { profilesShown, summaryOf } from '../summary/index.ts';
import { flameOf } from './flame.ts';
import { pageListingOf } from './listing.ts';
import { rounded } from './texts.ts';
import type { Estimate, PageFailure, PageFunction, PageProfile, ReportPage } from './types.ts';

/** Beyond the functions that any report shows, a page takes the next hottest until it has this many instructions. */
const SPARE_INSTRUCTIONS = 6000;

export function reportPageOf(report: Report, options: ReportOptions): ReportPage {
  const profiles = profilesShown(report, options);
  return {
    kind: 'report',
    cases: casesTable(profiles),
    profiles: profiles.map((profile) => pageProfileOf(profile, options, SPARE_INSTRUCTIONS / profiles.length)),
    failures: report.failures.map(pageFailureOf),
  };
}

export function pageFailureOf({ name, message }: FailedCase): PageFailure {
  return { name, lines: message.trimEnd().split(/\r?\n/) };
}

function estimateOf(timing: Timing): Estimate {
  const { nsPerOp, low, high } = timing;
  return { value: nsPerOp, low, high, text: `${formatTime(nsPerOp)} ${intervalText(timing)}`.trim() };
}

function pageProfileOf(profile: Profile, options: ReportOptions, spare: number): PageProfile {
  const all = findingsOf(profile);
  const named = options.function === null ? null : new Set(shownFunctions(profile, options));
  const findings = named ? all.filter((finding) => named.has(finding.function ?? -1)) : all;
  const main = new Set(mainFindings(findings));
  const brief = { ...options, all: false, width: null };
  const timing = profile.benchmark?.timing;
  return {
    ...summaryOf(profile, findings, brief, !!timing),
    timing: timing ? estimateOf(timing) : null,
    events: profile.events.map(({ name }) => name),
    scale: timeScaleOf(profile),
    findings: findings.filter(isListed).map((finding) => ({
      ...findingText(profile, finding),
      function: finding.function,
      rows: finding.instructions,
      main: main.has(finding),
    })),
    regions: sectionsOf(profile, findings, brief).map(({ lines: _lines, ...region }) => region),
    allFunctions: pageFunctionsOf(profile, findings, options, named ? 0 : spare),
    listed: [...(named ?? profile.functions.keys())],
    flame: profile.stacks?.parents.length ? flameOf(profile.stacks) : null,
  };
}

function pageFunctionsOf(
  profile: Profile,
  findings: readonly Finding[],
  options: ReportOptions,
  spare: number,
): PageFunction[] {
  const wanted = new Set([...shownFunctions(profile, options), ...findings.map((finding) => finding.function)]);
  const inclusive = inclusivePercents(profile);
  // Reversed, so that a name leads to its hottest compilation.
  const callees = new Map(profile.functions.map(({ name }, index): [string, number] => [name, index]).reverse());
  let room = spare;
  const listingOf = (index: number): PageFunction['listing'] => {
    const func = profile.functions[index]!;
    if (!wanted.has(index) && !isSampled(func)) return null;
    if (!wanted.has(index) && room <= 0) return 'omitted';
    const instructions = func.listing?.instructions ?? [];
    if (instructions.length === 0) return null;
    room -= instructions.length;
    return pageListingOf(
      { arch: profile.arch, syntax: options.syntax, instructions },
      { scale: timeScaleOf(profile), notes: rowNotes(findings, index), callees, unfolded: options.all },
    );
  };
  return profile.functions.map((func, index) => ({
    name: func.name,
    origin: originOf(func),
    compilation: compilationOf(func),
    module: func.module,
    role: func.role,
    optimized: func.optimized,
    percents: func.percents.map((percent) => percent && rounded(percent)),
    inclusive: inclusive && rounded(inclusive[index]!),
    nsPerOp: func.nsPerOp && rounded(func.nsPerOp),
    size: func.size,
    listing: listingOf(index),
  }));
}
