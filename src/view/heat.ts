import { bar } from './numbers.ts';
import { type Line, type Style, styled } from './segments.ts';

const BAR_CELLS = 8;

/** For a row's percentage of its function, or a function's of the profile. */
export function heatStyle(percent: number): Style {
  return percent >= 10 ? 'hot' : percent >= 2 ? 'warm' : percent >= 0.3 ? 'text' : 'dim';
}

export function heatBar(value: number, most: number, style: Style): Line {
  const fraction = value / most;
  return styled(style, bar(fraction, BAR_CELLS)).map((segment) => ({ ...segment, fraction }));
}

/** Enough decimals to tell rows apart when the hottest has this percentage. */
export function digitsFor(hottest: number): number {
  return hottest >= 3 ? 1 : hottest >= 0.05 ? 2 : 3;
}
