import { basename } from 'node:path';
import { HotasmError } from '../../model/errors.ts';
import type { PrepareOptions } from '../harness.ts';
import { chosenRuntime, findProgram, runTool } from '../tool.ts';

export interface Sdk {
  /** The `dotnet` that builds. */
  dotnet: string;
  /** The `dotnet` or `corerun` that runs the benchmark. */
  runtime: string;
  /** Changes whenever another SDK would build. */
  identity: string;
  /** The newest .NET that both can handle. */
  major: number;
}

/** Sends nothing home, and leaves no build server running. */
export const QUIET_SDK = {
  DOTNET_NOLOGO: '1',
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: 'true',
  DOTNET_GENERATE_ASPNET_CERTIFICATE: 'false',
  DOTNET_CLI_USE_MSBUILD_SERVER: '0',
  MSBUILDDISABLENODEREUSE: '1',
};

/** The first with `--artifacts-path` and `-getProperty`. */
const OLDEST_SDK = 8;

export function isCorerun(runtime: string): boolean {
  return basename(runtime).startsWith('corerun');
}

async function listed(dotnet: string, what: 'sdks' | 'runtimes', signal?: AbortSignal): Promise<[number, string]> {
  const { output } = await runTool([dotnet, `--list-${what}`], { signal, timeoutSeconds: 30 });
  const majors = [...output.matchAll(/^(?:Microsoft\.NETCore\.App )?(\d+)\.\d+\.\S+ \[/gm)].map(([, n]) => Number(n));
  return [Math.max(0, ...majors), output];
}

export async function findSdk({ runtime: name, signal }: PrepareOptions): Promise<Sdk> {
  const chosen = name ? chosenRuntime(name) : null;
  const [runtimeMajor] = chosen && !isCorerun(chosen) ? await listed(chosen, 'runtimes', signal) : [Infinity];
  if (runtimeMajor === 0) {
    throw new HotasmError('input', `${name} has no .NET runtime. For C#, --runtime takes a dotnet or a corerun.`);
  }
  const { DOTNET_ROOT } = process.env;
  const usual = findProgram('dotnet') ?? (DOTNET_ROOT && findProgram(`${DOTNET_ROOT}/dotnet`));
  // A runtime may come without an SDK.
  for (const dotnet of [runtimeMajor < Infinity && chosen, usual]) {
    if (!dotnet) continue;
    const [major, identity] = await listed(dotnet, 'sdks', signal);
    if (major >= OLDEST_SDK)
      return { dotnet, runtime: chosen ?? dotnet, identity, major: Math.min(major, runtimeMajor) };
  }
  throw new HotasmError(
    'failure',
    `A C# benchmark needs the .NET SDK, version ${OLDEST_SDK} or later, and none was found. Get it from ` +
      'https://dot.net/download, and put dotnet on PATH or give it with --runtime.',
  );
}
