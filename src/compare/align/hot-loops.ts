import { ownRowsOf } from '../../analysis/control-flow.ts';
import { localPercents } from '../../analysis/cost.ts';
import { bothSides, type Sides } from '../../model/comparison.ts';
import type { KeyedCode } from './keys.ts';

// Percentages of a function's samples.
const WARM = 5;
const HOT = 20;

interface WarmLoop {
  rows: number[];
  percent: number;
  form: string;
}

/**
 * The loops that do the same job on both sides, hottest first. Likeness alone cannot tell: JITs keep cold copies of a
 * loop, and a cold copy often looks more like the other side's hot loop than the one that replaced it.
 */
export function pairHotLoops(codes: Sides<KeyedCode>): Sides<number[]>[] {
  const loops = bothSides((side) => warmLoopsOf(codes[side]));
  const pairs = new Map<WarmLoop, WarmLoop>();
  const rules = [
    (base: WarmLoop, next: WarmLoop): boolean => base.form === next.form,
    (base: WarmLoop, next: WarmLoop): boolean => Math.min(base.percent, next.percent) >= HOT,
  ];
  for (const belongTogether of rules) {
    for (const base of loops.base.filter((loop) => !pairs.has(loop))) {
      const at = loops.new.findIndex((next) => belongTogether(base, next));
      if (at >= 0) pairs.set(base, loops.new.splice(at, 1)[0]!);
    }
  }
  return [...pairs]
    .sort(([a], [b]) => b.percent - a.percent)
    .map(([base, next]) => ({ base: base.rows, new: next.rows }));
}

function warmLoopsOf({ instructions, flow, form, filler }: KeyedCode): WarmLoop[] {
  const percents = localPercents(instructions);
  return flow.loops
    .flatMap((loop) => {
      const all = ownRowsOf(flow, loop);
      const percent = all.reduce((sum, row) => sum + percents[row]!, 0);
      if (percent < WARM) return [];
      const rows = all.filter((row) => !filler[row]);
      return [{ rows, percent, form: rows.map((row) => form[row]).join() }];
    })
    .sort((a, b) => b.percent - a.percent);
}
