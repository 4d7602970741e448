import { distance } from 'fastest-levenshtein';
import { HotasmError } from '../model/errors.ts';
import { globMatcher } from '../model/glob.ts';
import type { Identity, Profile } from '../model/profile.ts';
import type { ReportOptions } from '../model/report-options.ts';
import { examinedFunctions } from './regions.ts';

type Selection = Pick<ReportOptions, 'function' | 'all'>;

const SUGGESTIONS = 5;

/** `Copy.CopyN(int)` also answers to `Copy.CopyN` and `CopyN`. */
function spellingsOf({ name, symbol }: Identity): string[] {
  const bare = name.split('(', 1)[0]!.trim();
  return [name, symbol, bare, bare.split(/\.|::/).at(-1)!];
}

export function functionMatcher(glob: string): (func: Identity) => boolean {
  const matches = globMatcher(glob);
  return (func) => spellingsOf(func).some(matches);
}

/** The functions whose code is shown: those that `--function` names, each sampled one for `--all`, else the hot ones. */
export function shownFunctions(profile: Profile, options: Selection): number[] {
  if (options.function === null && !options.all) return examinedFunctions(profile);
  const wanted = options.function === null ? isSampled : functionMatcher(options.function);
  return [...profile.functions.keys()].filter((index) => wanted(profile.functions[index]!));
}

/** False for a function that is in the profile only as a caller. */
export function isSampled(func: Profile['functions'][number]): boolean {
  return func.percents.length === 0 || func.percents.some((percent) => percent !== 0);
}

/** Refuses a `--function` that matches nothing in any of the profiles, and names the nearest functions. */
export function requireMatch(profiles: readonly Profile[], { function: glob }: Selection): void {
  if (glob === null) return;
  const functions = profiles.flatMap((profile) => profile.functions);
  if (functions.length === 0 || functions.some(functionMatcher(glob))) return;
  const wanted = glob.replace(/[*?]/g, '').toLowerCase();
  const farness = (spelling: string): number => (spelling.includes(wanted) ? 0 : distance(spelling, wanted));
  const ranked = functions
    .map((func) => ({ func, far: Math.min(...spellingsOf(func).map((spelling) => farness(spelling.toLowerCase()))) }))
    .sort((a, b) => a.far - b.far);
  const near = ranked.filter(({ far }) => far <= wanted.length / 2).map(({ func }) => func);
  const names = [...new Set((near.length > 0 ? near : functions).map(({ name }) => name))].slice(0, SUGGESTIONS);
  const heading = near.length > 0 ? 'The nearest are:' : 'A * matches any text. The hottest are:';
  throw new HotasmError('input', [`No function matches "${glob}". ${heading}`, ...names].join('\n  '));
}
