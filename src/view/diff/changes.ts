import type { Change, DiffRow, FunctionChange } from '../../model/comparison.ts';
import { originOf, shortName } from '../names.ts';
import { formatCount } from '../numbers.ts';
import { joined, type Line, plain, styled } from '../segments.ts';
import { MARKS } from './rows.ts';

const COUNTED: Change[] = ['added', 'removed', 'changed', 'renamed', 'moved', 'unknown'];

/** `+2 added, ~1 changed`, which is also the key to the marks, or `+2 ~1`. Empty where all rows are the same. */
export function countsLine(rows: readonly DiffRow[], brief = false): Line {
  const parts = COUNTED.map((kind) => {
    const count = rows.reduce((sum, { change }) => sum + Number(change === kind), 0);
    const { style, text } = MARKS[kind][0]!;
    return styled(style, count > 0 ? `${text}${formatCount(count)}${brief ? '' : ` ${kind}`}` : '');
  });
  return joined(parts, plain(brief ? ' ' : ', '));
}

/** What became of a function and of its code. */
export function fateLine(change: FunctionChange, brief = false): Line {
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
      const counts = countsLine(change.rows, brief);
      return counts.length > 0 ? counts : styled('dim', 'same code');
    }
  }
}

/** `tier 1`, or `C1 → C2`. */
export function originsText({ base, new: next }: FunctionChange): string {
  return [...new Set([base, next].map((func) => (func ? originOf(func) : '')))].filter(Boolean).join(' → ');
}
