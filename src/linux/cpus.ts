import { existsSync, readFileSync } from 'node:fs';
import { TYPE_CACHE, TYPE_HARDWARE, TYPE_RAW } from '../model/perf-events.ts';
import type { EventCode } from './event-names.ts';

const PMU_FOLDER = '/sys/bus/event_source/devices';

/** Reads a list such as `0-3,8`. */
function readCpuList(path: string): number[] {
  return [...readFileSync(path, 'utf8').matchAll(/(\d+)(?:-(\d+))?/g)].flatMap(([, first, last = first]) =>
    Array.from({ length: Number(last) - Number(first) + 1 }, (_, index) => Number(first) + index),
  );
}

export function onlineCpus(): number[] {
  return readCpuList('/sys/devices/system/cpu/online');
}

/** Intel's hybrid CPUs have one PMU for each core type, and a hardware event must name the one of its CPU. */
export function codeOnCpu(code: EventCode, cpu: number): EventCode {
  const pmu = ['cpu_core', 'cpu_atom']
    .map((name) => `${PMU_FOLDER}/${name}`)
    .find((folder) => existsSync(`${folder}/cpus`) && readCpuList(`${folder}/cpus`).includes(cpu));
  if (!pmu) return code;
  const type = Number(readFileSync(`${pmu}/type`, 'utf8'));
  if (code.type === TYPE_RAW) return { type, config: code.config };
  const generic = code.type === TYPE_HARDWARE || code.type === TYPE_CACHE;
  return generic ? { type: code.type, config: code.config | (BigInt(type) << 32n) } : code;
}
