// V8 gives the source position of inlined code, but not the function that it came from. Tokens are enough to find that.
import jsTokens from 'js-tokens';
import { countUpTo } from '../shared/sorted.ts';

/** Offsets into the text. `start` is where V8 places the function: at its parameters. */
export interface Extent {
  /** Empty for an anonymous function. */
  name: string;
  start: number;
  end: number;
  parent?: Extent;
}

interface Head {
  name: string;
  start: number;
}

interface Level {
  /** What opened it: a bracket, or `=>` for an arrow function's expression. */
  opener: string;
  /** The function whose body this is; for `(`, the one whose parameters it may hold. */
  head: Head | null;
}

const STATEMENTS = new Set(['if', 'for', 'while', 'switch', 'catch', 'with', 'await']);
const IGNORED = /Comment|WhiteSpace/;
const WORD = /^[#\p{ID_Start}$_]/u;
const CONTINUES_EXPRESSION = /^(in|instanceof|as|satisfies)$/;

/** The functions of a script, by their start. With `typed`, a return type may precede a body. */
export function functionExtents(text: string, typed: boolean): Extent[] {
  const extents: Extent[] = [];
  const levels: Level[] = [];
  /** The last tokens, latest first. */
  const recent = ['', '', '', ''];
  let at = 0;
  let previousAt = 0;
  let newLine = false;
  /** Parameters that a body may follow. */
  let pending: Head | null = null;
  let inReturnType = false;

  const close = (end: number): Level | undefined => {
    const level = levels.pop();
    if (level?.head && level.opener !== '(') extents.push({ ...level.head, end });
    return level;
  };
  const take = (value: string): void => {
    const previous = recent[0]!;
    const startsStatement =
      newLine && WORD.test(value) && !CONTINUES_EXPRESSION.test(value) && /[\w)\]}'"`]$/.test(previous);
    if (startsStatement || /^[,;)\]}]$/.test(value))
      while (levels.at(-1)?.opener === '=>') close(previousAt + previous.length);
    const head = pending;
    inReturnType = head !== null && typed && (inReturnType ? !/^(;|\{|=>)$/.test(value) : value === ':');
    if (inReturnType) return;
    pending = null;
    if (value === '=>') {
      levels.push({ opener: value, head: head ?? { name: assignedName(recent.slice(1)), start: previousAt } });
    } else if (value === '{' && previous === '=>') {
      levels.at(-1)!.opener = value;
    } else if (value === '{' || value === '[') {
      levels.push({ opener: value, head: value === '{' ? head : null });
    } else if (value === '(') {
      levels.push({ opener: value, head: STATEMENTS.has(previous) ? null : { name: declaredName(recent), start: at } });
    } else if (/^[)\]}]$/.test(value)) {
      const level = close(at + 1);
      if (level?.opener === '(') pending = level.head;
    }
  };

  for (const { type, value } of jsTokens(text)) {
    if (type === 'LineTerminatorSequence') newLine = true;
    else if (!IGNORED.test(type)) {
      take(value);
      recent.pop();
      recent.unshift(value);
      [previousAt, newLine] = [at, false];
    }
    at += value.length;
  }
  while (levels.length > 0) close(at);
  extents.sort((a, b) => a.start - b.start);
  for (const [index, extent] of extents.entries()) extent.parent = enclosing(extents[index - 1], extent.start);
  return extents;
}

export function innermostAround(extents: readonly Extent[], offset: number): Extent | undefined {
  return enclosing(extents[countUpTo(extents, offset, ({ start }) => start) - 1], offset);
}

/** The end counts as inside, since V8 places an arrow function's return there. */
function enclosing(innermost: Extent | undefined, offset: number): Extent | undefined {
  let extent = innermost;
  while (extent && extent.end < offset) extent = extent.parent;
  return extent;
}

/** `before` holds the tokens before a parameter list, latest first. */
function declaredName(before: readonly string[]): string {
  const [last = '', second] = before;
  if (!WORD.test(last) || /^(function|async|return|yield|default)$/.test(last)) return assignedName(before);
  return second === 'get' || second === 'set' ? `${second} ${last}` : last;
}

function assignedName(before: readonly string[]): string {
  const [operator, name = ''] = before.filter((token) => !/^(function|async|\*)$/.test(token));
  return (operator === '=' || operator === ':') && WORD.test(name) ? name : '';
}
