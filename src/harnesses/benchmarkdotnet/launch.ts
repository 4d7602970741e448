import { readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { HotasmError } from '../../model/errors.ts';
import type { Command } from '../harness.ts';
import type { Assembly } from './msbuild.ts';
import { isCorerun } from './sdk.ts';

/** The runtime's variable for each setting of a job's `GcMode`. */
const GC_VARIABLES: Record<string, string> = {
  Server: 'gcServer',
  Concurrent: 'gcConcurrent',
  CpuGroups: 'GCCpuGroup',
  RetainVm: 'GCRetainVM',
  NoAffinitize: 'GCNoAffinitize',
  HeapAffinitizeMask: 'GCHeapAffinitizeMask',
  HeapCount: 'GCHeapCount',
};

export function gcVariables(gc: Record<string, boolean | number>): Record<string, string> {
  const known = Object.entries(gc).filter(([name]) => name in GC_VARIABLES);
  return Object.fromEntries(known.map(([name, value]) => [`DOTNET_${GC_VARIABLES[name]}`, Number(value).toString(16)]));
}

/**
 * Adds to the project's runtimeconfig.json those flags that are runtime settings (`System.GC.Concurrent=false`), as
 * `dotnet` takes none on its command line. Returns the other flags.
 */
export function applySettings({ path }: Assembly, flags: readonly string[]): string[] {
  const file = path.replace(/\.dll$/, '.runtimeconfig.json');
  if (!file.endsWith('.json'))
    throw new HotasmError('input', 'The project targets .NET Framework. Target .NET 8 or later.');
  const { runtimeOptions } = JSON.parse(readFileSync(file, 'utf8'));
  const isSetting = (flag: string): boolean => /^\w+\.[\w.]+=/.test(flag);
  const settings = Object.fromEntries(flags.filter(isSetting).map((flag) => flag.split(/=(.*)/s, 2)));
  runtimeOptions.configProperties = { ...runtimeOptions.configProperties, ...settings };
  runtimeOptions.rollForward ??= 'Major';
  writeFileSync(file, JSON.stringify({ runtimeOptions }));
  return flags.filter((flag) => !isSetting(flag));
}

/** Runs a program of ours with the dependencies and runtime settings of the user's assembly, and in its folder. */
export function launch(runtime: string, flags: readonly string[], { path }: Assembly, program: string[]): Command {
  const stem = path.replace(/\.dll$/, '');
  const cwd = dirname(path);
  const config = `${stem}.runtimeconfig.json`;
  if (!isCorerun(runtime)) {
    const files = ['--runtimeconfig', config, '--depsfile', `${stem}.deps.json`];
    return { command: [runtime, 'exec', ...flags, ...files, ...program], cwd };
  }
  const { configProperties } = JSON.parse(readFileSync(config, 'utf8')).runtimeOptions;
  const settings = Object.entries(configProperties).flatMap(([name, value]) => ['-p', `${name}=${value}`]);
  // CORE_ROOT would lead it to another runtime than the one that it lies in.
  return { command: [runtime, ...flags, ...settings, ...program], cwd, env: { CORE_ROOT: dirname(runtime) } };
}

/** Runs a command several times over, and stops at a failure. */
export function repeated(times: number, command: string[]): string[] {
  const loop = `n=${times}; while [ $((n -= 1)) -ge 0 ]; do "$@" || exit; done`;
  return times > 1 ? ['/bin/sh', '-c', loop, 'hotasm', ...command] : command;
}
