import type { Finding } from '../../model/finding.ts';
import type { Profile } from '../../model/profile.ts';
import { shortName } from '../names.ts';
import { formatPercent } from '../numbers.ts';

/** A finding in words. */
export interface FindingText {
  kind: string;
  /** `93%`, or `31% local` where the function's share of the run is unknown. */
  share: string;
  message: string;
  /** `Copy.CopyN +0x40` */
  place: string;
}

const MOST_FINDINGS = 5;
const LEAST_PERCENT = 3;

/** A `skid` finding is shown on its row instead. */
export function isListed({ kind }: Finding): boolean {
  return kind !== 'skid';
}

/** The few that a reader should see first. */
export function mainFindings(findings: readonly Finding[]): Finding[] {
  const matters = (finding: Finding): boolean =>
    (finding.percentOfTotal ?? finding.percentOfFunction ?? 100) >= LEAST_PERCENT;
  return findings.filter((finding) => isListed(finding) && matters(finding)).slice(0, MOST_FINDINGS);
}

export function findingText(profile: Profile, finding: Finding): FindingText {
  const {
    kind,
    message,
    percentOfTotal,
    percentOfFunction,
    instructions: [row],
  } = finding;
  const func = finding.function === null ? null : profile.functions[finding.function];
  const offset = row === undefined ? null : (func?.listing?.instructions[row]?.offset ?? null);
  const local = percentOfTotal === null && percentOfFunction !== null ? ' local' : '';
  // A finding that sums up many functions names only the hottest of them.
  const spread = row === undefined && (func?.percents[0] ?? 100) < (percentOfTotal ?? 0) / 2;
  return {
    kind,
    share: formatPercent(percentOfTotal ?? percentOfFunction, 0) + local,
    message,
    place: func && !spread ? shortName(func.name) + (offset === null ? '' : ` +0x${offset.toString(16)}`) : '',
  };
}

/** What to say beside the rows of one function: the cause of a skid, and where each small finding is. */
export function rowNotes(findings: readonly Finding[], func: number): Map<number, string> {
  const notes = new Map<number, string>();
  for (const { kind, function: index, instructions } of findings) {
    if (index !== func || instructions.length === 0 || kind.endsWith('-loop') || kind === 'unrolled') continue;
    const row = instructions[0]!;
    const note = kind === 'skid' ? "likely cause of the next row's samples" : kind;
    notes.set(row, notes.has(row) ? `${notes.get(row)}, ${note}` : note);
  }
  return notes;
}
