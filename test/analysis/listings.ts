import fc from 'fast-check';
import { drawnInstructions } from '../support/profiles.ts';

/** Listings with any control flow and a few sampled rows. */
export const anyListing = fc
  .array(fc.record({ kind: fc.nat(15), target: fc.nat(), heat: fc.nat(400) }), {
    minLength: 1,
    maxLength: 150,
    size: 'max',
  })
  .map((rows) => {
    const lines = rows.map(({ kind, target, heat }, row) => {
      const label = `l${Math.min(rows.length - 1, Math.max(0, row + (target % 21) - 12))}`;
      const text = [`jne ${label}`, `jmp ${label}`, 'ret'][kind] ?? 'inc eax';
      return `${heat < 40 ? heat / 10 : 0}% l${row}: ${text}`;
    });
    return drawnInstructions(lines.join('\n'));
  });
