import type { Func, SourceShare, ThreadRole, ThreadShare } from '../model/profile.ts';
import type { ThreadSamples } from './build-profile.ts';
import type { Scale, UnitHit } from './functions.ts';

export interface DescribedThread extends ThreadSamples {
  role: ThreadRole;
  measured: boolean | null;
}

/** A VM's library does its collecting and compiling as well as its work for the application. */
const THREAD_SUFFIXES: Partial<Record<ThreadRole, string>> = { gc: ' (GC threads)', compiler: ' (compiler threads)' };

function largestFirst<T extends { percent: number }>(shares: Iterable<T>): T[] {
  return [...shares].filter((share) => share.percent > 0).sort((a, b) => b.percent - a.percent);
}

/** `rows` come hottest first, so a source takes the role of its hottest function. */
export function sourceShares(rows: readonly { func: Func; hits(): UnitHit[] }[], scale: Scale): SourceShare[] {
  const shares = new Map<string, SourceShare>();
  for (const { func, hits } of rows) {
    const source = func.source ?? 'unknown';
    for (const { event, thread, weight } of hits()) {
      if (event !== 0) continue;
      const name = func.role === 'runtime' ? source + (THREAD_SUFFIXES[thread.role] ?? '') : source;
      const share = shares.get(name) ?? { name, role: func.role, percent: 0 };
      share.percent += weight * scale.percentPerWeight[0]!;
      shares.set(name, share);
    }
  }
  return largestFirst(shares.values());
}

/** Threads of a pool differ only in the number that ends their name, and are counted together. */
export function threadShares(threads: readonly DescribedThread[], scale: Scale): ThreadShare[] {
  const shares = new Map<string, ThreadShare>();
  for (const { name, role, measured, weight } of threads) {
    const pool = name.replace(/\d+$/, '');
    const key = `${role} ${measured} ${pool}`;
    const share = shares.get(key) ?? { name, role, measured, count: 0, percent: 0 };
    if (share.name !== name) share.name = `${pool}*`;
    share.count++;
    share.percent += weight * scale.percentPerWeight[0]!;
    shares.set(key, share);
  }
  return largestFirst(shares.values());
}
