import { basename, dirname, join } from 'node:path';
import { builtFile } from '../../model/built-file.ts';
import { HotasmError } from '../../model/errors.ts';
import { withCacheFolder } from '../cache.ts';
import type { Built, Command, Harness, PrepareOptions } from '../harness.ts';
import { type ListedCase, nameCases, readListing, writeListing } from '../listing.ts';
import { buildFailure } from '../source.ts';
import { compileProgram } from './compile.ts';
import { applySettings, gcVariables, launch, repeated } from './launch.ts';
import { type Assembly, buildProject, frameworkOption, takeAssembly } from './msbuild.ts';
import { ROUTINE_OUTPUT, readLine } from './output.ts';
import { findSdk, type Sdk } from './sdk.ts';
import { buildSnippet } from './snippet.ts';

/** As assets/dotnet/HotasmHost.cs lists it. */
interface DotnetCase extends ListedCase {
  /** BenchmarkDotNet's generated program, and the case's number in it. Null for a job that runs in process. */
  program: { source: string; id: number } | null;
  launches: number;
  variables: [string, string][];
  gc: Record<string, boolean | number>;
  corerun: string | null;
  /** Another runtime or build that its job asks for. */
  needs: string | null;
}

async function buildUserProject(sdk: Sdk, path: string, folder: string, options: PrepareOptions): Promise<Assembly> {
  const framework = await frameworkOption(sdk, path, options);
  return withCacheFolder(['C# project', sdk.identity, path, ...framework], options.signal, async (cache) => {
    const errors = await buildProject(sdk, path, cache, framework, options);
    if (errors) throw buildFailure(path, errors);
    return takeAssembly(cache, folder);
  });
}

async function build(path: string, folder: string, options: PrepareOptions): Promise<Built> {
  const sdk = await findSdk(options);
  const assembly = await (/\.cs$/i.test(path) ? buildSnippet : buildUserProject)(sdk, path, folder, options);
  const { references } = assembly;
  if (!references.some((file) => basename(file) === 'BenchmarkDotNet.dll')) {
    throw new HotasmError('input', `${basename(path)} does not reference the BenchmarkDotNet package. Add it.`);
  }
  const flags = applySettings(assembly, options.runtimeFlags ?? []);
  const hostSource = builtFile('assets/dotnet/HotasmHost.cs');
  const host = await compileProgram(sdk, assembly, { source: hostSource, references }, options);
  function launchHost(...task: string[]): Command {
    const args = [host, assembly.path, ...task, ...(options.harnessArguments ?? [])];
    const { env, ...command } = launch(sdk.runtime, flags, assembly, args);
    // BenchmarkDotNet looks for the SDK on PATH before it accepts a job.
    return { ...command, env: { ...env, PATH: `${dirname(sdk.dotnet)}:${process.env.PATH}` } };
  }

  const listing = join(folder, 'cases.json');
  await writeListing(path, launchHost('list', folder), listing, options);
  const listed = readListing<DotnetCase>(
    listing,
    `${basename(path)} has no case to run. A benchmark is a public [Benchmark] method of a public class that is ` +
      'neither static nor sealed, with a job that can run here.',
  );

  const programs = new Map<string, string>();
  async function programOf(source: string): Promise<string> {
    const program = { source, references: [...references, assembly.path] };
    programs.set(source, programs.get(source) ?? (await compileProgram(sdk, assembly, program, options)));
    return programs.get(source)!;
  }
  return {
    cases: nameCases(listed),
    sourceRoots: [],
    readLine,
    routineOutput: ROUTINE_OUTPUT,
    async command({ index }, { brief }): Promise<Command> {
      const { program, launches, variables, gc, corerun, needs } = listed[index]!;
      if (needs) {
        throw new HotasmError(
          'failure',
          `Its job asks for ${needs}, but hotasm runs one build on one runtime. Take that out of the job, and ` +
            'choose the runtime with --runtime, or set two against each other with hotasm compare.',
        );
      }
      const { command, env, cwd } = program
        ? launch(corerun ?? sdk.runtime, flags, assembly, [await programOf(program.source), String(program.id)])
        : launchHost('run', String(index));
      return {
        command: repeated(brief || !program ? 1 : launches, command),
        env: { ...env, ...gcVariables(gc), ...Object.fromEntries(variables), HOTASM_BRIEF: brief ? '1' : '0' },
        cwd,
      };
    },
  };
}

export const harness: Harness = { name: 'BenchmarkDotNet', build };
