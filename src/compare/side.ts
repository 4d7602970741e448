import type { Divergence, Side } from '../model/comparison.ts';
import type { Func, Profile } from '../model/profile.ts';
import { fingerprintOf } from './align/keys.ts';
import { stableName } from './names.ts';
import { groupBy } from './stages.ts';
import { median } from './statistics/interval.ts';

/** The percentage of a process that a function must take for a difference in its code to be worth a mention. */
const DECISIVE = 10;
/** Below this percentage, a process spent only its warm-up in the function. */
const PRESENT = 1;

interface Process {
  profile: Profile;
  time: number | undefined;
  /** The hottest compilation of each function. */
  compilations: Map<string, Func>;
}

/** Picks one process to show. Listings are never merged, since each process's JIT made its own decisions. */
export function sideOf(profiles: readonly Profile[], times: number[]): Side {
  const nsPerOp = times.length > 0 ? median(times) : null;
  if (profiles.length === 1) return { profile: profiles[0]!, nsPerOp, times, divergences: [] };

  const distance = ({ time }: Process): number => Math.abs((time ?? 0) - (nsPerOp ?? 0));
  const processes = profiles
    .map((profile, index): Process => ({ profile, time: times[index], compilations: compilationsOf(profile) }))
    .sort((a, b) => distance(a) - distance(b));
  const decisive = processes.flatMap(({ compilations }) =>
    [...compilations].filter(([, func]) => func.percents[0]! >= DECISIVE),
  );
  const functions = [...new Map(decisive)].map(([key, { name }]) => ({
    key,
    name,
    versions: commonestFirst(processes, (process) => versionOf(process, key)),
  }));

  const shown = commonestFirst(processes, (process) =>
    functions.map(({ versions }) => versions.findIndex((version) => version.includes(process))).join(),
  )[0]![0]!;
  const divergences = functions
    .filter(({ versions }) => versions.length > 1)
    .map(({ key, name, versions }): Divergence => {
      return {
        function: name,
        versions: versions.map((version) => ({
          tier: version[0]!.compilations.get(key)?.tier ?? null,
          processes: version.length,
          nsPerOp: nsPerOp === null ? null : median(version.map(({ time }) => time!)),
          shown: version.includes(shown),
        })),
      };
    });
  return { profile: shown.profile, nsPerOp, times, divergences };
}

function compilationsOf({ functions }: Profile): Map<string, Func> {
  const compiled = functions.filter(
    ({ tier, role, percents }) => tier !== null && role !== 'harness' && (percents[0] ?? 0) >= PRESENT,
  );
  return new Map(compiled.reverse().map((func) => [stableName(func.name), func]));
}

function versionOf({ compilations, profile }: Process, key: string): string {
  const func = compilations.get(key);
  return func ? `${func.tier} ${fingerprintOf(profile.arch, func.listing?.instructions ?? [])}` : '';
}

function commonestFirst(processes: Process[], keyOf: (process: Process) => string): Process[][] {
  return groupBy(processes, keyOf).sort((a, b) => b.length - a.length);
}
