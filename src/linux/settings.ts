import { readFileSync } from 'node:fs';

/** A numeric sysctl such as `kernel.perf_event_paranoid`; null where this kernel has none or hides it. */
export function readSetting(name: string): number | null {
  try {
    return Number(readFileSync(`/proc/sys/${name.replaceAll('.', '/')}`, 'utf8'));
  } catch {
    return null;
  }
}
