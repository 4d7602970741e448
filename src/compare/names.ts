import type { Profile } from '../model/profile.ts';

/** The parts of names that a compiler or harness numbers anew in each build or process. */
const GENERATED: [RegExp, string][] = [
  [/\bRunnable_\d+/g, 'Runnable'],
  [/\$\$Lambda\$\d+/g, '$$$$Lambda'],
  [/\b(c__DisplayClass|[bd]__)\d+/g, '$1'],
  [/[+/.]?0x[0-9a-f]{6,}/g, ''],
  [/^\((anonymous|top level) .*\)$/, '$1'],
];

/** A function's name without the numbers and addresses that differ between runs of the same code. */
export function stableName(name: string): string {
  return GENERATED.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), name);
}

/** The same without parameters, which imported text and inline chains may leave out. */
export function bareName(name: string): string {
  return stableName(name).split('(', 1)[0]!.trim();
}

export function pairName(base: string | undefined, next: string | undefined): string {
  if (base === undefined || next === undefined) return base ?? next ?? '';
  return stableName(base) === stableName(next) ? next : `${base} → ${next}`;
}

/** `libcoreclr.so+0x34ded0`: code with no symbol, of which nothing is left without its number. */
export function isOnlyAPlace(name: string): boolean {
  return /(^|[+\s])0x[0-9a-f]+\]?$/.test(name);
}

/** Versions of one runtime, and the JITs of the JVMs, make code that is alike enough to align. */
export function runtimeFamilyOf({ runtime, origin }: Profile): string | null {
  if (origin === 'perfasm' || runtime?.startsWith('HotSpot')) return 'a JVM';
  return runtime?.split(' ', 1)[0] ?? null;
}
