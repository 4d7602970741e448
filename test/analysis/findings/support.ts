import { findingsOf } from '../../../src/analysis/findings/index.ts';
import { drawnProfile } from '../../support/profiles.ts';

export const V8 = { tier: 'TurboFan' };
export const JVM = { tier: 'c2 level 4' };
export const NATIVE = { tier: null };
export const ARM64 = { arch: 'arm64' };

/** One function, drawn with ` / ` between its rows. */
export function profileOf(code: string, { arch = 'x64', ...func } = {}) {
  return drawnProfile([{ name: 'f', code: code.replaceAll(' / ', '\n'), ...func }], { arch });
}

/** The data of each finding of one kind. */
export function dataOf(kind: string, profile) {
  return findingsOf(profile)
    .filter((finding) => finding.kind === kind)
    .map(({ data }) => data);
}

/** Rows for each step of 0, 1, … */
export function times(count: number, rows: (step: number) => string) {
  return Array.from({ length: count }, (_, step) => rows(step)).join(' / ');
}
