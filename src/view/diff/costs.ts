import { type Cost, type Pair, SIDES } from '../../model/comparison.ts';
import { formatPercent, formatScaled, type TimeScale, timeScaleFor } from '../numbers.ts';
import { type Line, plain, type Style, styled } from '../segments.ts';

/** How the costs of one pair are written. */
export interface CostFormat {
  /** For a column: `ns/op`, `share` or `local`. */
  title: string;
  /** What follows a figure in running text. */
  suffix: string;
  /** The larger side's whole, in the pair's unit. */
  total: number;
  /** Null for shares. */
  scale: TimeScale | null;
  text(cost: number): string;
}

export function costFormatOf(pair: Pair): CostFormat {
  if (pair.unit !== 'ns') {
    const local = pair.unit === 'local-percent';
    return {
      title: local ? 'local' : 'share',
      suffix: local ? ' local' : '',
      total: 100,
      scale: null,
      text: formatPercent,
    };
  }
  const totals = SIDES.map((side) => pair.functions.reduce((sum, { cost }) => sum + (cost[side] ?? 0), 0));
  const scale = timeScaleFor(Math.min(...totals));
  const title = `${scale.unit}/op`;
  return { title, suffix: ` ${title}`, total: Math.max(...totals), scale, text: (cost) => formatScaled(cost, scale) };
}

export function signed(value: number, text: (size: number) => string): string {
  return `${value < 0 ? '-' : '+'}${text(Math.abs(value))}`;
}

/** Warm for time lost and cool for time gained, so that nothing rests on red against green. */
export function directionStyle(delta: number): Style {
  return delta > 0 ? 'hot' : 'loop';
}

/** Empty for a difference within the noise. */
export function deltaLine({ delta, significant }: Cost, format: CostFormat): Line {
  return significant && delta !== null ? styled(directionStyle(delta), signed(delta, format.text)) : [];
}

/** `52.10 → 71.00 ns/op`, with a dash for a side that has no figure. */
export function costsLine(cost: Cost, format: CostFormat): Line {
  if (cost.base === null && cost.new === null) return [];
  return plain(SIDES.map((side) => (cost[side] === null ? '–' : format.text(cost[side]))).join(' → ') + format.suffix);
}
