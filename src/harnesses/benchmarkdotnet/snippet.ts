import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { unlessFresh, withCacheFolder } from '../cache.ts';
import type { PrepareOptions } from '../harness.ts';
import { buildFailure, withoutFences } from '../source.ts';
import { type Assembly, buildProject, takeAssembly } from './msbuild.ts';
import type { Sdk } from './sdk.ts';

const BENCHMARKDOTNET_VERSION = '0.15.8';

// #:package System.IO.Hashing@9.0.0
// #:property Nullable=enable
const DIRECTIVE = /^(?:\xEF\xBB\xBF)?#(?:!.*|:(package|property)[ \t]+([\w.-]+)(?:[@= \t]+(.*))?)/gm;
/** With top-level statements it is ignored, and without them the program still has an entry point. */
const SPARE_MAIN = 'static class HotasmSpareMain { static void Main() { } }';
const MAIN_ERRORS = /\bCS(0017|5001)\b/;

function xml(text: string): string {
  return text.trim().replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The project for a single file, with what its `#:` lines ask for. */
export function projectFor(source: string, major: number): string {
  const packages = new Map([['benchmarkdotnet', BENCHMARKDOTNET_VERSION]]);
  const properties: string[] = [];
  for (const [, kind, name, value = ''] of source.matchAll(DIRECTIVE)) {
    if (kind === 'property') properties.push(`<${name}>${xml(value)}</${name}>`);
    else if (kind) packages.set(name!.toLowerCase(), xml(value) || (packages.get(name!.toLowerCase()) ?? '*'));
  }
  return `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net${major}.0</TargetFramework>
    <OutputType>Exe</OutputType>
    <UseAppHost>false</UseAppHost>
    <AllowUnsafeBlocks>true</AllowUnsafeBlocks>
    <ImplicitUsings>enable</ImplicitUsings>
    <LangVersion>preview</LangVersion>
    <PathMap>$(MSBuildProjectDirectory)=.</PathMap>
    ${properties.join('\n    ')}
  </PropertyGroup>
  <ItemGroup>
    <Using Include="BenchmarkDotNet.Attributes;BenchmarkDotNet.Running" />
    ${[...packages].map(([name, version]) => `<PackageReference Include="${name}" Version="${version}" />`).join('\n    ')}
  </ItemGroup>
</Project>
`;
}

/** Builds a single C# file. */
export function buildSnippet(sdk: Sdk, path: string, folder: string, options: PrepareOptions): Promise<Assembly> {
  // Byte for byte, so that the compiler still sees the file's own encoding.
  const source = readFileSync(path, 'latin1');
  const project = projectFor(source, sdk.major);
  const inputs = ['C# file', sdk.identity, project, basename(path), source];
  return withCacheFolder(inputs, options.signal, async (cache) => {
    await unlessFresh(join(cache, 'stamp'), inputs, async () => {
      const copy = join(cache, basename(path).replace(/\.cs$/i, '.cs'));
      writeFileSync(copy, withoutFences(source).replace(DIRECTIVE, ''), 'latin1');
      writeFileSync(join(cache, 'Benchmark.csproj'), project);
      const build = (spareMain: boolean): Promise<string | null> => {
        writeFileSync(join(cache, 'HotasmSpareMain.cs'), spareMain ? SPARE_MAIN : '');
        const alone = ['BuildProps', 'BuildTargets', 'PackagesProps'].map((kind) => `-p:ImportDirectory${kind}=false`);
        return buildProject(sdk, join(cache, 'Benchmark.csproj'), cache, alone, options);
      };
      const seemsToHaveMain = /^[^/\n]{0,200}\bMain\s*\(/m.test(source);
      let errors = await build(!seemsToHaveMain);
      if (errors && MAIN_ERRORS.test(errors)) errors = await build(seemsToHaveMain);
      if (errors)
        throw buildFailure(path, errors.replaceAll(copy, path).replaceAll(`${cache}/Benchmark.csproj : `, ''));
    });
    return takeAssembly(cache, folder);
  });
}
