import type { Scope } from '../model/instruction.ts';
import { placeOf } from './names.ts';
import { joined, type Line, plain, styled } from './segments.ts';

const LONGEST_SOURCE = 100;

function samePlaces(a: readonly Scope[], b: readonly Scope[]): boolean {
  const same = (scope: Scope, other: Scope): boolean =>
    scope.method === other.method && scope.line === other.line && (scope.line !== null || scope.bci === other.bci);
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
  const own = callers.length === 0 && innermost.line !== null && previous.length <= 1;
  return joined(
    [
      styled('dim', own ? `line ${innermost.line}` : placeOf(innermost)),
      sourceText(innermost.text),
      styled('dim', chain.join(' ')),
    ],
    plain('  '),
  );
}
