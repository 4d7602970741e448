/** `12,345`. By hand, since the first use of Intl costs more than a whole report. */
export function formatCount(count: number): string {
  return Math.round(count)
    .toString()
    .replace(/\B(?=(\d{3})+$)/g, ',');
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Three significant digits, or all whole ones. */
export function formatNumber(value: number): string {
  if (Math.abs(value) >= 999.5 || Number.isInteger(value)) return formatCount(value);
  return Math.abs(value) < 0.001 ? value.toExponential(1) : value.toPrecision(3);
}

/** Empty for null. A share that is not zero never reads as zero. */
export function formatPercent(percent: number | null | undefined, digits = 1): string {
  return percent === null || percent === undefined ? '' : `${fixed(percent, digits)}%`;
}

function fixed(value: number, digits: number): string {
  const step = 10 ** -digits;
  return value > 0 && value < step / 2 ? `<${step.toFixed(digits)}` : value.toFixed(digits);
}

/** One unit and precision for a time and for all its parts. */
export interface TimeScale {
  unit: string;
  nanoseconds: number;
  digits: number;
}

const UNITS = ['ns', 'µs', 'ms', 's'];

export function timeScaleFor(ns: number): TimeScale {
  const step = Math.max(0, Math.min(UNITS.length - 1, Math.floor(Math.log10(Math.abs(ns) || 1) / 3)));
  const nanoseconds = 1000 ** step;
  return { unit: UNITS[step]!, nanoseconds, digits: Math.abs(ns) / nanoseconds < 100 ? 2 : 1 };
}

/** Without the unit; empty for null. */
export function formatScaled(ns: number | null, { nanoseconds, digits }: TimeScale): string {
  return ns === null ? '' : fixed(ns / nanoseconds, digits);
}

/** `71.42 ns`, `1.25 ms`. */
export function formatTime(ns: number, scale = timeScaleFor(ns)): string {
  return `${formatScaled(ns, scale)} ${scale.unit}`;
}

const EIGHTHS = ' ▏▎▍▌▋▊▉';

/** A bar of up to `cells` characters, for a fraction from 0 to 1. */
export function bar(fraction: number, cells: number): string {
  const eighths = Math.round(Math.max(0, Math.min(1, fraction || 0)) * cells * 8);
  return '█'.repeat(eighths >> 3) + EIGHTHS[eighths & 7]!.trim();
}
