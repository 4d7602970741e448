import type { Scope } from '../model/instruction.ts';
import { fileNameOf, placeOf } from './names.ts';
import { joined, type Line, plain, styled } from './segments.ts';

const LONGEST_SOURCE = 100;

function samePlaces(a: readonly Scope[], b: readonly Scope[]): boolean {
  const same = (scope: Scope, other: Scope): boolean =>
    scope.method === other.method &&
    scope.file === other.file &&
    scope.line === other.line &&
    (scope.line !== null || (scope.bci === other.bci && scope.text === other.text));
  return a.length === b.length && a.every((scope, level) => same(scope, b[level]!));
}

/** A source line, cut short where it is minified code. */
export function sourceText(text: string | null): Line {
  return styled('source', text && text.length > LONGEST_SOURCE ? `${text.slice(0, LONGEST_SOURCE)}…` : (text ?? ''));
}

/**
 * The source line of an instruction with the calls that it was inlined through, innermost first. What is the same as
 * in `previous` is left out.
 */
export function scopesLine(scopes: readonly Scope[], previous: readonly Scope[] = []): Line {
  const [innermost, ...callers] = scopes;
  if (!innermost || samePlaces(scopes, previous)) return [];
  const chain = samePlaces(callers, previous.slice(1)) ? [] : callers.map((caller) => `← ${placeOf(caller)}`);
  const place = callers.length === 0 && previous.length <= 1 ? ownPlace(innermost, previous[0]) : placeOf(innermost);
  return joined([styled('dim', place), sourceText(innermost.text), styled('dim', chain.join(' '))], plain('  '));
}

/** A place in the listed function itself, whose name need not be repeated. Its file is named where it changes. */
function ownPlace(scope: Scope, previous: Scope | undefined): string {
  if (scope.line === null) return scope.text ? '' : placeOf(scope);
  const moved = scope.file && previous && previous.file !== scope.file;
  return moved ? `${fileNameOf(scope.file!)}:${scope.line}` : `line ${scope.line}`;
}
