import type { LineEntry } from '../../formats/jitdump.ts';
import type { Scope, ScopeRange } from '../../model/instruction.ts';

/** Each entry holds up to the next one. Of several at one offset, the last is the one that has code. */
export function lineRanges<Entry extends LineEntry>(
  entries: readonly Entry[],
  codeSize: number,
  scopesOf: (entry: Entry) => readonly Scope[],
): ScopeRange[] {
  const sorted = entries.toSorted((a, b) => a.offset - b.offset);
  return sorted.flatMap((entry, index) => {
    const end = Math.min(sorted[index + 1]?.offset ?? codeSize, codeSize);
    const scopes = entry.offset >= 0 && entry.offset < end ? scopesOf(entry) : [];
    return scopes.length > 0 ? [{ start: entry.offset, end, scopes, bytecode: null }] : [];
  });
}

export function scopeAt(method: string, file: string | null, line: number | null, text: string | null = null): Scope {
  return { method, file, line, bci: null, text };
}
