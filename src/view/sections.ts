import { hotRegionsOf, type Region, type Span } from '../analysis/regions.ts';
import { shownFunctions } from '../analysis/selection.ts';
import type { Finding } from '../model/finding.ts';
import type { Func, Profile } from '../model/profile.ts';
import type { ReportOptions } from '../model/report-options.ts';
import { warmRows } from './folding.ts';
import { listingLines } from './listing.ts';
import { compilationOf, fittedName, originOf } from './names.ts';
import { formatPercent, formatTime, type TimeScale } from './numbers.ts';
import { joined, type Line, plain, styled } from './segments.ts';
import { timeScaleOf } from './summary/account.ts';
import { rowNotes } from './summary/findings.ts';
import { isFlat } from './summary/functions.ts';

/** A hot region, or a whole function that was asked for. */
export interface Section {
  heading: Line;
  function: number;
  /** Its first and last instruction. */
  row: number;
  last: number;
  /** Decodes the function. */
  lines(): Line[];
}

const REGIONS = 5;
/** The characters that the rest of a heading may need. */
const BESIDE_NAME = 54;
/** About how many instructions each kind of section shows. */
const ROWS = { region: 140, minor: 40, harness: 8, function: 400 };
// Percentages of the profile, or of the function where that is unknown.
const LEAST_REGION = 2;
const WHOLE_FUNCTION = 99;
/** Once the regions shown have this much, only one that is not minor is added. */
const EXPLAINED = 80;
const MINOR_REGION = 10;
/** The rows of a region with fewer samples show chance rather than cost. */
const LEAST_SAMPLES = 30;

export function sectionsOf(profile: Profile, findings: readonly Finding[], options: ReportOptions): Section[] {
  const scale = timeScaleOf(profile);
  const linesOf = (index: number, span: Span | null, budget: number): Line[] => {
    const instructions = profile.functions[index]!.listing?.instructions ?? [];
    if (instructions.length === 0) return [styled('dim', '  The profile does not hold the code of this function.')];
    const shown = options.all
      ? null
      : warmRows(instructions, span ?? { first: 0, last: instructions.length - 1 }, budget);
    return listingLines(
      { arch: profile.arch, syntax: options.syntax, instructions },
      {
        events: profile.events.map(({ name }) => name),
        scale,
        shown: shown?.size ? shown : null,
        notes: rowNotes(findings, index),
        width: options.width,
      },
    );
  };

  if (options.all || options.function !== null) {
    const listed = shownFunctions(profile, options).filter(
      (index) => options.function !== null || profile.functions[index]!.listing,
    );
    return listed.map((index) => {
      const func = profile.functions[index]!;
      const heading = headingOf(func, formatPercent(func.percents[0]), func.nsPerOp, scale, options.width);
      return {
        heading,
        function: index,
        row: 0,
        last: Number.MAX_SAFE_INTEGER,
        lines: () => linesOf(index, null, ROWS.function),
      };
    });
  }
  return mainRegions(profile).map((region, rank) => {
    const func = profile.functions[region.function]!;
    const minor = (rank > 0 || isFlat(profile)) && shareOf(region) < MINOR_REGION;
    const budget = ROWS[func.role === 'harness' ? 'harness' : minor ? 'minor' : 'region'];
    return {
      heading: joined([
        styled('dim', `Region ${rank + 1}`),
        headingOf(func, shareText(region), region.nsPerOp, scale, options.width),
      ]),
      function: region.function,
      row: region.first,
      last: region.last,
      lines: () => linesOf(region.function, region, budget),
    };
  });
}

function shareOf({ ofTotal, ofFunction }: Region): number {
  return ofTotal ?? ofFunction ?? 0;
}

/** That a region has all of its own function's samples is no news. */
function shareText({ ofTotal, ofFunction }: Region): string {
  if (ofTotal !== null) return formatPercent(ofTotal);
  return (ofFunction ?? 100) < WHOLE_FUNCTION ? `${formatPercent(ofFunction)} local` : '';
}

function mainRegions(profile: Profile): Region[] {
  // Where shares are unknown, whoever made the file chose its functions, and all of them are shown.
  const regions = hotRegionsOf(profile, undefined, profile.functions[0]?.percents[0] === null ? Infinity : REGIONS);
  const least = (100 * LEAST_SAMPLES) / (profile.events[0]?.samples ?? Infinity);
  let explained = 0;
  const hot = regions.filter((region) => {
    const beside = explained >= EXPLAINED || profile.functions[region.function]!.role === 'harness';
    explained += region.ofTotal ?? 0;
    const sparse = region.ofTotal !== null && region.ofTotal < Math.min(least, MINOR_REGION);
    return !sparse && shareOf(region) >= (beside ? MINOR_REGION : LEAST_REGION);
  });
  return hot.length > 0 ? hot : regions.slice(0, 1);
}

function headingOf(
  func: Func,
  share: string,
  nsPerOp: number | null,
  scale: TimeScale | null,
  width: number | null,
): Line {
  return joined([
    styled('strong', share),
    plain(nsPerOp && scale ? `${formatTime(nsPerOp, scale)}/op` : ''),
    styled('strong', fittedName(func.name, width && width - BESIDE_NAME)),
    styled('loop', originOf(func)),
    styled('dim', compilationOf(func)),
  ]);
}
