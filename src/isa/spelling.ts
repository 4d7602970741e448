// What the text of both architectures has in common.
import { addressFromHex, addressToHex } from '../model/address.ts';
import type { AddressOperand, Register, Token } from '../model/operation.ts';

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Reads `from:to` pairs. */
export function wordMap(pairs: string): ReadonlyMap<string, string> {
  return new Map([...wordSet(pairs)].map((pair) => pair.split(':') as [string, string]));
}

const MOST_REMEMBERED = 50_000;

/** Remembers a pure function of a word. Code repeats a few hundred words, and each is costly to match. */
export function remembered<Result>(compute: (word: string) => Result): (word: string) => Result {
  const results = new Map<string, Result>();
  return (word) => {
    let result = results.get(word);
    if (result === undefined) {
      if (results.size === MOST_REMEMBERED) results.clear();
      result = compute(word);
      results.set(word, result);
    }
    return result;
  };
}

/** Splits at the commas that are outside brackets. */
export function splitOperands(text: string): string[] {
  const parts: string[] = [];
  let depth = 0;
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '(' || character === '[' || character === '{') depth++;
    else if (character === ')' || character === ']' || character === '}') depth--;
    else if (character === ',' && depth === 0) {
      parts.push(text.slice(start, at).trim());
      start = at + 1;
    }
  }
  if (text) parts.push(text.slice(start).trim());
  return parts;
}

/** `-16`, `0x10` or MASM's `10h`. */
export function parseInteger(text: string): bigint | null {
  const match = /^([-+]?)(?:(0x[\da-f]{1,16}|\d{1,20})|(\d[\da-f]{0,16})h)$/.exec(text);
  if (!match) return null;
  const magnitude = BigInt(match[2] ?? `0x${match[3]}`);
  return match[1] === '-' ? -magnitude : magnitude;
}

/** `54`, `#0x54`, `24eeeb9df76h`, `5c02c <f+0x16c>`, `Stub::copy+72 0x7fb5e00e5e88`, or only a name. */
export function parseTarget(text: string): AddressOperand {
  const match = /^#?(?:0x)?0?([\da-f]{1,16})h?(?: ?<.*)?$/i.exec(text) ?? / 0x([\da-f]{1,16})$/i.exec(text);
  return { kind: 'address', address: match ? addressFromHex(match[1]!) : null };
}

export function numberText(value: bigint | number): string {
  if (value < 0) return `-${numberText(-value)}`;
  return value < 10 ? value.toString() : `0x${value.toString(16)}`;
}

export function token(kind: Token['kind'], text: string): Token {
  return { kind, text };
}

export function registerToken(register: Register, sigil = ''): Token {
  return { kind: 'register', text: sigil + register.name, family: register.family };
}

export function targetToken({ address }: AddressOperand, target: string | null): Token {
  return token('target', target ?? (address === null ? '?' : `0x${addressToHex(address)}`));
}

export function joinTokens(mnemonic: string, operands: Token[][]): Token[] {
  const tokens = [token('mnemonic', mnemonic)];
  operands.forEach((operand, index) => {
    tokens.push(token('text', index === 0 ? ' ' : ', '), ...operand);
  });
  return tokens;
}
