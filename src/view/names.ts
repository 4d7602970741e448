import type { Scope } from '../model/instruction.ts';
import type { Identity } from '../model/profile.ts';
import { clipped, plain, textOf } from './segments.ts';

/** A generated name longer than this is known by its method alone. */
const LONGEST_SHORT_NAME = 36;

/** `com.acme.Max.pick(int, int)` becomes `Max.pick`. */
export function shortName(name: string): string {
  // A regular expression's brackets are no parameter list.
  if (name.startsWith('/')) return name;
  const bare = name.split('(', 1)[0]!.trim() || name;
  if (!/^[\w$.+<>]+$/.test(bare) || /\.(so|dll)\b|\.\d+$/.test(bare)) return bare;
  const parts = bare.split('.').slice(-2);
  return parts.join('.').length > LONGEST_SHORT_NAME ? parts.at(-1)! : parts.join('.');
}

/** A name for `room` characters: it loses its namespace first, since the method is what tells functions apart. */
export function fittedName(name: string, room: number | null): string {
  if (room === null || name.length <= room) return name;
  const rest = name.slice(name.lastIndexOf(shortName(name), name.split('(', 1)[0]!.length));
  const marked = rest === name ? name : `…${rest}`;
  return textOf(clipped(plain(marked), Math.max(room, LONGEST_SHORT_NAME / 2)));
}

/** Where code came from: its tier, or else its library. */
export function originOf({ source, tier }: Pick<Identity, 'source' | 'tier'>): string {
  return source === 'harness' ? source : (tier ?? source ?? '');
}

/** What tells one compilation of a method from another of its tier: `OSR at 12, #143`. */
export function compilationOf({ tier, osr, osrBci, compileId }: Identity): string {
  const entry = osrBci === null ? (tier?.includes('OSR') ? '' : 'OSR') : `OSR at ${osrBci}`;
  return [osr ? entry : '', compileId === null ? '' : `#${compileId}`].filter(Boolean).join(', ');
}

/** `Max.pick:12`, or `Max.pick@7` where only the bytecode index is known. */
export function placeOf({ method, line, bci }: Pick<Scope, 'method' | 'line' | 'bci'>): string {
  return shortName(method) + (line !== null ? `:${line}` : bci !== null && bci >= 0 ? `@${bci}` : '');
}

export function fileNameOf(path: string): string {
  return path.split(/[/\\]/).at(-1)!;
}
