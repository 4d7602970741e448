import { SystemError } from '../../linux/libc.ts';
import { PerfRing } from '../../linux/perf-ring.ts';
import { PerfRefused } from './refusal.ts';

/** At 4,999 Hz with deep stacks, this holds half a second of one CPU's samples. */
const LARGEST_RING = 2 * 2 ** 20;
const SMALLEST_RING = 2 ** 16;
const ALL_RINGS = 64 * 2 ** 20;

/** Maps a ring on each descriptor, all as large as the limit on locked memory allows. */
export function mapRings(fds: readonly number[]): { rings: PerfRing[]; bytes: number } {
  const fairShare = 2 ** Math.floor(Math.log2(ALL_RINGS / fds.length));
  for (let bytes = Math.max(2 ** 18, Math.min(LARGEST_RING, fairShare)); bytes >= SMALLEST_RING; bytes /= 2) {
    const rings: PerfRing[] = [];
    try {
      for (const fd of fds) rings.push(new PerfRing(fd, bytes));
      return { rings, bytes };
    } catch (error) {
      for (const ring of rings) ring.close();
      if (!(error instanceof SystemError && ['EPERM', 'ENOMEM'].includes(error.code))) throw error;
    }
  }
  throw new PerfRefused({
    cause: 'too little locked memory is left for its buffers',
    remedy: 'End your other profilers, or raise ulimit -l.',
  });
}
