import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { builtFile } from '../../model/built-file.ts';
import { HotasmError } from '../../model/errors.ts';
import { digest, unlessFresh, withCacheFolder } from '../cache.ts';
import type { PrepareOptions } from '../harness.ts';
import { runTool } from '../tool.ts';
import { type Assembly, errorsIn } from './msbuild.ts';
import type { Sdk } from './sdk.ts';

export interface Program {
  /** Besides the probe. */
  source: string;
  references: readonly string[];
}

/**
 * Compiles a program with the probe, and puts it beside the user's assembly. It calls the compiler itself, since
 * MSBuild would take several times as long. Returns the program's path.
 */
export async function compileProgram(
  sdk: Sdk,
  { path, compiler }: Assembly,
  { source, references }: Program,
  { signal, onStage }: PrepareOptions,
): Promise<string> {
  const bin = dirname(path);
  const sources = [builtFile('assets/dotnet/HotasmProbe.cs'), source];
  // A path elsewhere names a version of the framework, and so stands for its content.
  const versions = references.map((file) => (dirname(file) === bin ? readFileSync(file) : file));
  const key = digest([compiler, ...sources.map((file) => readFileSync(file)), ...versions]);
  const program = join(bin, `hotasm-${key}.dll`);
  await withCacheFolder(['C# program', key], signal, async (cache) => {
    const output = join(cache, 'HotasmRunner.dll');
    await unlessFresh(join(cache, 'stamp'), [key], async () => {
      onStage?.('building');
      const flags = [
        '-nologo',
        '-nostdlib',
        '-optimize',
        '-unsafe',
        '-deterministic',
        '-langversion:preview',
        '-warn:0',
      ];
      const files = [
        `-out:"${output}"`,
        ...references.map((file) => `-r:"${file}"`),
        ...sources.map((file) => `"${file}"`),
      ];
      writeFileSync(join(cache, 'csc.rsp'), [...flags, ...files].join('\n'));
      const result = await runTool([sdk.dotnet, compiler, '-noconfig', '@csc.rsp'], {
        cwd: cache,
        env: { TMPDIR: cache },
        signal,
      });
      if (result.ok) return;
      throw new HotasmError(
        'failure',
        'The code that calls the benchmarks does not build. It needs .NET 8 or later, BenchmarkDotNet 0.13.12 to ' +
          `0.15, and public types in parameters and results.\n${errorsIn(result.output).replace(/^\S+\): /gm, '')}`,
      );
    });
    copyFileSync(output, program);
  });
  return program;
}
