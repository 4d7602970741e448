import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { HotasmError } from '../../model/errors.ts';
import { cacheRoot } from '../cache.ts';
import type { PrepareOptions } from '../harness.ts';
import { tailOf } from '../output-tail.ts';
import { runTool } from '../tool.ts';
import { QUIET_SDK, type Sdk } from './sdk.ts';

/** The user's code, built, in a folder of this run's own. */
export interface Assembly {
  path: string;
  /** What it was compiled against. */
  references: string[];
  /** The SDK's csc.dll. */
  compiler: string;
}

interface Answers {
  Properties: Record<string, string>;
  Items: { ReferencePath: { FullPath: string }[] };
}

const MAX_ERRORS = 20;

/** The compiler's and NuGet's errors, once each and without the project that MSBuild appends. */
export function errorsIn(output: string): string {
  const lines = output.split('\n').filter((line) => /\berror( [A-Z]+\d+)? ?:/.test(line));
  const errors = [...new Set(lines.map((line) => line.replace(/ \[[^[\]]*proj(::[^[\]]*)?\]\s*$/, '').trim()))];
  return errors.slice(0, MAX_ERRORS).join('\n') || tailOf(output);
}

/** Builds into `cache` alone. Returns the errors, or null. */
export async function buildProject(
  { dotnet }: Sdk,
  project: string,
  cache: string,
  more: readonly string[],
  { signal, onStage }: PrepareOptions,
): Promise<string | null> {
  onStage?.('building');
  const answers = join(cache, 'answers.json');
  rmSync(answers, { force: true });
  // NuGet's locks lie in its scratch folder, so builds that run at once must share that.
  const env = { ...QUIET_SDK, TMPDIR: cache, NUGET_SCRATCH: process.env.NUGET_SCRATCH || join(cacheRoot(), 'nuget') };
  const { ok, output } = await runTool(
    [
      ...[dotnet, 'build', project, '-c', 'Release', '--artifacts-path', join(cache, 'out'), '--disable-build-servers'],
      ...['-t:Build', '-tl:off', '-getProperty:TargetPath,RoslynTargetsPath', '-getItem:ReferencePath'],
      `-getResultOutputFile:${answers}`,
      // A class library of benchmarks gets what it needs to run, too.
      ...['-p:CopyLocalLockFileAssemblies=true', '-p:GenerateRuntimeConfigurationFiles=true'],
      ...['-p:SatelliteResourceLanguages=en', '-p:NuGetAudit=false', '-p:RunAnalyzers=false', ...more],
    ],
    { env, cwd: dirname(project), signal },
  );
  return ok ? null : errorsIn(output);
}

/** Copies the last build in `cache` to `folder`. */
export function takeAssembly(cache: string, folder: string): Assembly {
  const { Properties, Items }: Answers = JSON.parse(readFileSync(join(cache, 'answers.json'), 'utf8'));
  const built = Properties.TargetPath!;
  const bin = join(folder, 'bin');
  cpSync(dirname(built), bin, { recursive: true, preserveTimestamps: true });
  const references = Items.ReferencePath.map(({ FullPath }) => {
    const copy = join(bin, basename(FullPath));
    return existsSync(copy) ? copy : FullPath;
  });
  return {
    path: join(bin, basename(built)),
    references,
    compiler: join(Properties.RoslynTargetsPath!, 'bincore/csc.dll'),
  };
}

/** The option that picks one of a project's several frameworks: the newest that the runtime can run. */
export async function frameworkOption(sdk: Sdk, project: string, { signal }: PrepareOptions): Promise<string[]> {
  const { ok, output } = await runTool([sdk.dotnet, 'msbuild', project, '-getProperty:TargetFrameworks'], {
    env: QUIET_SDK,
    cwd: dirname(project),
    signal,
  });
  if (!ok || !output.trim()) return [];
  const majors = [...output.matchAll(/\bnet(\d+)\.0(?![\w-])/g)].map(([, major]) => Number(major));
  const major = Math.max(0, ...majors.filter((each) => each <= sdk.major));
  if (major > 0) return [`-p:TargetFramework=net${major}.0`];
  throw new HotasmError(
    'input',
    `${basename(project)} targets ${output.trim()}, and none of them runs on .NET ${sdk.major}. Add net${sdk.major}.0.`,
  );
}
