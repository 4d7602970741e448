import type { ComponentChildren, VNode } from 'preact';
import { timeScaleFor } from '../../view/numbers.ts';
import type { Estimate } from '../../view/page/types.ts';
import { percentOf } from './text.tsx';

/** The values at the two ends of a track. */
export interface Axis {
  from: number;
  to: number;
  ticks: number[];
}

const TICKS = 5;

/** The narrowest axis with round ends that holds the values. */
export function axisFor(values: readonly number[]): Axis {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const rough = (most - least || Math.abs(most) / 10 || 1) / TICKS;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough)!;
  const first = Math.floor(least / step);
  const count = Math.max(1, Math.ceil(most / step) - first);
  const ticks = Array.from({ length: count + 1 }, (_, tick) => Number(((first + tick) * step).toPrecision(12)));
  return { from: ticks[0]!, to: ticks.at(-1)!, ticks };
}

export function endsOf({ value, low, high }: Estimate): number[] {
  return [value, low ?? value, high ?? value];
}

/** An element from one value to another, or at one. */
export function Mark({ axis, kind, from, to }: { axis: Axis; kind: string; from: number; to?: number }): VNode {
  const place = (value: number): number => Math.max(0, Math.min(1, (value - axis.from) / (axis.to - axis.from)));
  const width = to === undefined ? undefined : percentOf(place(to) - place(from));
  return <i class={kind} style={{ left: percentOf(place(from)), width }} />;
}

export function Ticks({ axis, label }: { axis: Axis; label(value: number): string }): VNode {
  return (
    <div class="track ticks">
      {axis.ticks.map((tick, index) => (
        <span key={tick} style={{ left: percentOf(index / (axis.ticks.length - 1)) }}>
          {label(tick)}
        </span>
      ))}
    </div>
  );
}

export function TimeTicks({ axis }: { axis: Axis }): VNode {
  const { unit, nanoseconds } = timeScaleFor(axis.ticks.at(-2) || axis.to);
  return <Ticks axis={axis} label={(ns) => (ns ? `${Number((ns / nanoseconds).toPrecision(9))} ${unit}` : '0')} />;
}

interface TrackProps {
  axis: Axis;
  estimate: Estimate | null;
  tone?: string | null;
  /** Further marks, behind the estimate. */
  children?: ComponentChildren;
}

/** A value as a dot, with its interval as whiskers. */
export function Track({ axis, estimate, tone, children }: TrackProps): VNode {
  return (
    <div class={`track tone-${tone ?? 'plain'}`} role="img" aria-label={estimate?.text} title={estimate?.text}>
      {axis.ticks.map((tick) => (
        <Mark key={tick} axis={axis} kind="grid" from={tick} />
      ))}
      {children}
      {estimate && estimate.low !== null && estimate.high !== null && (
        <Mark axis={axis} kind="interval" from={estimate.low} to={estimate.high} />
      )}
      {estimate && <Mark axis={axis} kind="point" from={estimate.value} />}
    </div>
  );
}
