import type { Change, DiffRow, FunctionChange } from '../../model/comparison.ts';
import { originOf, shortName } from '../names.ts';
import { formatCount } from '../numbers.ts';
import { joined, type Line, plain, type Style, styled } from '../segments.ts';

const COUNTED: [Change, Style][] = [
  ['added', 'added'],
  ['removed', 'removed'],
  ['changed', 'changed'],
  ['renamed', 'dim'],
  ['moved', 'dim'],
  ['unknown', 'dim'],
];

/** `2 added, 1 changed`; empty where all rows are the same. */
export function countsLine(rows: readonly DiffRow[]): Line {
  const parts = COUNTED.map(([kind, style]) => {
    const count = rows.reduce((sum, { change }) => sum + Number(change === kind), 0);
    return styled(style, count > 0 ? `${formatCount(count)} ${kind}` : '');
  });
  return joined(parts, plain(', '));
}

/** What became of a function and of its code. */
export function fateLine(change: FunctionChange): Line {
  const caller = shortName(change.caller ?? '');
  switch (change.presence) {
    case 'inlined':
      return styled('note', `inlined into ${caller}`);
    case 'outlined':
      return styled('note', `no longer inlined into ${caller}`);
    case 'appeared':
      return styled('added', 'appeared');
    case 'vanished':
      return styled('removed', 'vanished');
    case 'unlisted':
      return styled('dim', `not in the ${change.base ? 'new' : 'base'} file`);
    case 'both': {
      if (!change.base!.listing || !change.new!.listing || change.rows.length === 0) return [];
      const counts = countsLine(change.rows);
      return counts.length > 0 ? counts : styled('dim', 'same code');
    }
  }
}

/** `tier 1`, or `C1 → C2`. */
export function originsText({ base, new: next }: FunctionChange): string {
  return [...new Set([base, next].map((func) => (func ? originOf(func) : '')))].filter(Boolean).join(' → ');
}
