import { tmpdir } from 'node:os';
import type { LaunchContext } from '../../model/code.ts';
import { filesMatching, readProcessFile, removeFile } from '../shared/files.ts';

/** Values of `DOTNET_PerfMapEnabled`. */
const [BOTH, DUMP_ONLY, MAP_ONLY] = ['1', '2', '3'];
/** Announces each stub by itself. With whole blocks, the runtime reads past mapped memory and stops its dump. */
const EACH_STUB = '2';

export const START_ADVICE = `DOTNET_PerfMapEnabled=${DUMP_ONLY} DOTNET_PerfMapStubGranularity=${EACH_STUB}`;

function settingOf(env: NodeJS.ProcessEnv): string | undefined {
  return env.DOTNET_PerfMapEnabled ?? env.COMPlus_PerfMapEnabled;
}

/** Files that the user asked for go where the user expects them. */
export function dotnetEnvironment({ env, folder }: LaunchContext): Record<string, string> {
  const detail = { DOTNET_PerfMapStubGranularity: EACH_STUB, DOTNET_PerfMapShowOptimizationTiers: '1' };
  const setting = settingOf(env);
  if (setting === BOTH || setting === DUMP_ONLY) return detail;
  if (setting === MAP_ONLY) return { ...detail, DOTNET_PerfMapEnabled: BOTH };
  return { ...detail, DOTNET_PerfMapEnabled: DUMP_ONLY, DOTNET_PerfMapJitDumpPath: folder };
}

/** The runtime puts its dump beside its map, so one that the user did not ask for can lie outside our folder. */
export function dumpIsUnwanted(): boolean {
  return settingOf(process.env) === MAP_ONLY;
}

/** A runtime that a signal has ended leaves its debugger's pipes and its diagnostics socket behind. */
export function removeDeadEndpoints(pid: number): void {
  if (readProcessFile(pid, 'cmdline')) return;
  const endpoint = new RegExp(`^(clr-debug-pipe-${pid}-\\d+-(in|out)|dotnet-diagnostic-${pid}-\\d+-socket)$`);
  for (const path of filesMatching(tmpdir(), endpoint)) removeFile(path);
}
