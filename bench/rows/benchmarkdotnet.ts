import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Figure,
  faster,
  freshScratch,
  hotasm,
  input,
  inTurns,
  median,
  type Row,
  repository,
  run,
} from '../measure.ts';
import { jitdumpVariables, perfRecord, perfSteps } from '../perf.ts';
import { NO_BUILD_SERVERS } from '../programs.ts';
import { agreement, type Timing, timingIn } from '../timing.ts';

const EXAMPLE = join(repository, 'examples/Copy.cs');
const FILTER = ['--filter', '*Loop*'];
const PROJECT = `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net10.0</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings>
    <NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
  <ItemGroup><PackageReference Include="BenchmarkDotNet" Version="0.15.8" /></ItemGroup>
</Project>`;
const MAIN = 'BenchmarkDotNet.Running.BenchmarkSwitcher.FromAssembly(typeof(Copy).Assembly).Run(args);';

/** The default job, already built, and then perf on a short run in the host's own process, which builds nothing. */
function defaultJobThenPerf(project: string): { seconds: number; timing: Timing } {
  const folder = freshScratch();
  const host = ['dotnet', join(project, 'out/Peer.dll'), ...FILTER, '--artifacts', folder];
  const timed = run([...host, '--exporters', 'json'], { cwd: project });
  const report = JSON.parse(readFileSync(join(folder, 'results/Copy-report-full-compressed.json'), 'utf8'));
  const { Mean, Lower, Upper } = report.Benchmarks[0].Statistics.ConfidenceInterval;
  const sampled = run(perfRecord([...host, '--inProcess', '--job', 'short']), { env: jitdumpVariables(folder) });
  const seconds = timed.seconds + sampled.seconds + perfSteps('perf.data', ['inject', 'report', 'annotate']);
  return { seconds, timing: { nsPerOp: Mean, low: Lower, high: Upper } };
}

export const benchmarkDotNet: Row = {
  needs: ['dotnet', 'perf', 'objdump'],
  *measure(rounds): Generator<Figure> {
    const project = input('benchmarkdotnet', (cwd) => {
      cpSync(EXAMPLE, join(cwd, 'Copy.cs'));
      writeFileSync(join(cwd, 'Peer.csproj'), PROJECT);
      writeFileSync(join(cwd, 'Main.cs'), MAIN);
      run(['dotnet', 'build', '-c', 'Release', '-o', 'out', ...NO_BUILD_SERVERS], { cwd });
    });
    run(hotasm('run', EXAMPLE, '--list'));
    const { ours, peer } = inTurns(rounds, {
      ours: () => {
        const { seconds, stdout } = run(hotasm('run', EXAMPLE, ...FILTER, '--format', 'json'));
        return { seconds, timing: timingIn(stdout) };
      },
      peer: () => defaultJobThenPerf(project),
    });
    const [ourTime, peerTime] = [ours, peer].map((runs) => median(runs.map(({ seconds }) => seconds)));
    const [ourTimings, peerTimings] = [ours, peer].map((runs) => runs.map(({ timing }) => timing));
    yield faster('A C# snippet to timing and assembly', ourTime!, 'default job, then perf', peerTime!, 3);
    yield agreement('The time of a C# benchmark', ourTimings!, peerTimings!);
  },
};
