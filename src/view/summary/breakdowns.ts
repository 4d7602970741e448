import type { Func, Profile, ThreadRole } from '../../model/profile.ts';
import { fileNameOf } from '../names.ts';
import { formatPercent } from '../numbers.ts';
import { joined, type Line, plain, styled } from '../segments.ts';
import { isFlat } from './functions.ts';

/** One way to divide the samples. */
export interface Breakdown {
  title: string;
  /** Largest first. */
  parts: { name: string; percent: number }[];
}

const ROLES: Record<ThreadRole, string> = {
  application: 'application',
  gc: 'GC',
  compiler: 'compiler',
  runtime: 'runtime',
};
const MOST_PARTS = 5;
const LEAST_NAMED = 0.3;
const LEAST_PERCENT = 0.1;
/** Threads are told apart once those beside the largest group have this much. */
const LEAST_OTHER_THREADS = 2;
const LEAST_MODULE = 5;

/** By source always; by thread and by module where that says something. */
export function breakdownsOf(profile: Profile): Breakdown[] {
  const threads = summed(
    profile.threads.map(({ role, measured, percent }) => {
      const name = measured
        ? 'benchmark'
        : measured === false && role === 'application'
          ? 'other application'
          : ROLES[role];
      return { name, percent };
    }),
  );
  const hasModule = isFlat(profile) ? profile.functions.filter(isCompiledFromModule) : [];
  const modules = summed(
    hasModule.map(({ module, percents }) => ({ name: fileNameOf(module!), percent: percents[0]! })),
  );
  return [
    { title: 'By source', parts: trimmed(profile.sources) },
    { title: 'By thread', parts: (threads[0]?.percent ?? 100) <= 100 - LEAST_OTHER_THREADS ? trimmed(threads) : [] },
    { title: 'By module', parts: modules.length > 1 && modules[0]!.percent >= LEAST_MODULE ? trimmed(modules) : [] },
  ].filter(({ parts }) => parts.length > 0);
}

function summed(parts: Breakdown['parts']): Breakdown['parts'] {
  const sums = new Map<string, number>();
  for (const { name, percent } of parts) sums.set(name, (sums.get(name) ?? 0) + percent);
  return [...sums].map(([name, percent]) => ({ name, percent })).sort((a, b) => b.percent - a.percent);
}

function trimmed(parts: Breakdown['parts']): Breakdown['parts'] {
  const kept = parts.slice(0, MOST_PARTS).filter(({ percent }) => percent >= LEAST_NAMED);
  const rest = parts.slice(kept.length).reduce((sum, { percent }) => sum + percent, 0);
  const named = kept.map(({ name, percent }) => ({ name, percent }));
  return rest >= LEAST_PERCENT ? [...named, { name: 'others', percent: rest }] : named;
}

export function breakdownLine({ parts }: Breakdown): Line {
  return joined(parts.map(({ name, percent }) => [...plain(`${formatPercent(percent)} `), ...styled('loop', name)]));
}

/** Native code is left out, since its module is its source. */
function isCompiledFromModule({ module, tier, percents }: Func): boolean {
  return !!module && !!tier && !!percents[0];
}
