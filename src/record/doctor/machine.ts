import { accessSync, constants, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { onlineCpus } from '../../linux/cpus.ts';
import { readProc } from '../../linux/processes.ts';
import { readSetting } from '../../linux/settings.ts';
import { HotasmError } from '../../model/errors.ts';
import type { SamplerKind } from '../../model/profile.ts';
import { planEvents } from '../perf/event-plan.ts';
import { record } from '../record-program.ts';
import { type Check, check } from './check.ts';

/** Records a shell that does nothing, which meets every obstacle that a real recording would. */
async function trySampler(sampler: SamplerKind, detail: string): Promise<Check> {
  try {
    await record(['/bin/sh', '-c', ':'], { sampler });
    return check('Samplers', sampler, 'ok', detail, '');
  } catch (error) {
    if (!(error instanceof HotasmError)) throw error;
    return check('Samplers', sampler, 'missing', 'does not work here', error.message);
  }
}

function eventChecks(): Check[] {
  const { events, kernelSampled } = planEvents([], 1);
  const { name } = events[0]!;
  const hardware = name.startsWith('cycles');
  return [
    check(
      'Samplers',
      'hardware counters',
      hardware ? 'ok' : 'limited',
      hardware ? `samples ${name}` : 'none, so it samples cpu-clock and counts no cycles or misses',
      'Use a physical machine, or a virtual one with its PMU passed through.',
    ),
    check(
      'Samplers',
      'kernel',
      kernelSampled ? 'ok' : 'limited',
      kernelSampled ? 'time in the kernel is sampled' : 'time in the kernel is not sampled',
      'To see it, run: sudo sysctl kernel.perf_event_paranoid=1 kernel.kptr_restrict=0',
    ),
  ];
}

function softLimit(name: string): number {
  const value = new RegExp(`^Max ${name}\\s+(\\S+)`, 'm').exec(readProc('self/limits'))?.[1];
  return value === 'unlimited' ? Number.POSITIVE_INFINITY : Number(value);
}

function perfLimitChecks(): Check[] {
  const rate = readSetting('kernel.perf_event_max_sample_rate') ?? 0;
  const perCpu =
    (readSetting('kernel.perf_event_mlock_kb') ?? 0) + softLimit('locked memory') / 1024 / onlineCpus().length;
  return [
    check(
      'Limits',
      'sample rate',
      rate >= 4999 ? 'ok' : 'limited',
      `up to ${rate} Hz`,
      'Run: sudo sysctl kernel.perf_event_max_sample_rate=100000',
    ),
    check(
      'Limits',
      'locked memory',
      perCpu > 512 ? 'ok' : 'limited',
      Number.isFinite(perCpu) ? `${Math.floor(perCpu)} KiB for each CPU's sample buffer` : 'unlimited',
      'Small buffers lose samples. Raise ulimit -l, or kernel.perf_event_mlock_kb.',
    ),
  ];
}

function temporaryFolderCheck(): Check {
  const remedy = 'Runtimes write their code there. Set TMPDIR to a writable folder with 200 MiB or more free.';
  try {
    accessSync(tmpdir(), constants.W_OK);
    const { bavail, bsize } = statfsSync(tmpdir());
    const free = Math.floor((bavail * bsize) / 2 ** 20);
    return check(
      'Limits',
      'temporary folder',
      free >= 200 ? 'ok' : 'limited',
      `${free} MiB free in ${tmpdir()}`,
      remedy,
    );
  } catch {
    return check('Limits', 'temporary folder', 'missing', `${tmpdir()} cannot be written`, remedy);
  }
}

export async function machineChecks(): Promise<Check[]> {
  const perf = await trySampler('perf', 'perf_event_open works, and is the default');
  const ptrace = await trySampler('ptrace', perf.status === 'ok' ? 'works' : 'works, and is the default');
  const files = softLimit('open files');
  return [
    perf,
    ptrace,
    ...(perf.status === 'ok' ? [...eventChecks(), ...perfLimitChecks()] : []),
    check(
      'Limits',
      'open files',
      files >= 4096 ? 'ok' : 'limited',
      `up to ${files}`,
      'For many threads, raise ulimit -n.',
    ),
    temporaryFolderCheck(),
  ];
}
