import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/cli.ts';
import { dotnetTest, expectRefusal, folderWith, profilesOf, run, sumOf } from './support.ts';

const QUICK = ['--', '--warmupCount', '1', '--iterationCount', '4', '--iterationTime', '30'];

const PASTED = `\`\`\`cs
using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Jobs;

var job = Job.Default.WithEnvironmentVariable("FROM_JOB", "yes").WithGcServer(true);
var summary = BenchmarkRunner.Run<Pasted>(DefaultConfig.Instance.AddJob(job));
Console.WriteLine(summary.Reports[0]);

public class Engine { }
public class Stopwatch { }

public class Pasted
{
    [Params(8, 40)] public int Size;

    [GlobalSetup]
    public async Task Check()
    {
        await Task.Yield();
        if (Environment.GetEnvironmentVariable("FROM_JOB") != "yes") throw new Exception("no variable");
        if (!System.Runtime.GCSettings.IsServerGC && Environment.ProcessorCount > 1) throw new Exception("no server GC");
    }

    [Benchmark, Arguments("a b")]
    public ValueTask<byte[]> Allocate(string text) { Console.Write(Size == 0 ? text : ""); return new(new byte[Size]); }
}
\`\`\`
`;

dotnetTest('runs a pasted file with the job from its top-level statements, and reuses its build', async () => {
  const cwd = folderWith({ 'my benchmark.cs': PASTED });
  const profiles = await profilesOf(['my benchmark.cs', ...QUICK, '--memory'], { cwd });
  expect(profiles.map(({ name, benchmark }) => [name, benchmark.allocatedBytesPerOp])).toEqual([
    ['Pasted.Allocate(Size: 8, text: a b)', 32],
    ['Pasted.Allocate(Size: 40, text: a b)', 64],
  ]);
  const again = await run(['my benchmark.cs', '--filter', '*Size: 8*', ...QUICK, '--memory'], { cwd });
  expect(again.profiles).toHaveLength(1);
  expect(again.stderr).not.toContain('building');
  await expectRefusal(['my benchmark.cs', '--', '--nonsense'], { cwd }, 2, /nonsense.* is unknown/);
});

const PROJECT = {
  'bench/Bench.csproj': `<Project Sdk="Microsoft.NET.Sdk">
    <PropertyGroup><OutputType>Exe</OutputType><TargetFrameworks>net10.0-browser;net10.0</TargetFrameworks></PropertyGroup>
    <ItemGroup>
      <PackageReference Include="BenchmarkDotNet" Version="0.15.8" />
      <ProjectReference Include="../library/Library.csproj" />
    </ItemGroup></Project>`,
  'bench/obj/Stale.cs': 'what an earlier build left, which must not be compiled',
  'bench/Program.cs': `using BenchmarkDotNet.Attributes;
    namespace Suite {
      class Program { static void Main(string[] args) => BenchmarkDotNet.Running.BenchmarkSwitcher.FromAssembly(typeof(Program).Assembly).Run(args); }
      public class Hashes { [Benchmark] public int Mix() => Library.Churn(100000); }
      [SimpleJob(BenchmarkDotNet.Jobs.RuntimeMoniker.Net80)] public class Older { [Benchmark] public void Nothing() { } }
    }`,
  'library/Library.csproj':
    '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup></Project>',
  'library/Library.cs': `public static class Library {
      [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
      public static int Churn(int steps) { int s = 3; for (int i = 0; i < steps; i++) s = s * s ^ i; return s; } }`,
};

dotnetTest('runs a project in several launches and in process, and refuses a job for another runtime', async () => {
  const cwd = folderWith(PROJECT);
  const { code, profiles, failures, stderr } = await run(['bench/Bench.csproj', ...QUICK, '--launchCount', '2'], {
    cwd,
  });
  expect(code, stderr).toBe(3);
  expect(failures, stderr).toEqual([
    { name: 'Older.Nothing', message: expect.stringMatching(/\.NET 8\.0.*--runtime/) },
  ]);
  expect(profiles[0].name).toBe('Hashes.Mix');
  expect(profiles[0].notes.join()).toContain('over 2 processes');

  const [inProcess] = await profilesOf(['bench/Bench.csproj', '--filter', 'Mix', '--', '--inProcess'], { cwd });
  expect(sumOf(inProcess, 'Churn', 'nsPerOp')).toBeGreaterThan(0.5 * sumOf(inProcess, '\\w+', 'nsPerOp'));
  expect(inProcess.timing.includesSampling).toBe(false);
});

dotnetTest('samples a cold start, in a file with its own Main, and says so', async () => {
  const cwd = folderWith({
    'Cold.cs': `\uFEFF[DryJob] public class Cold {\r\n static void Main() => BenchmarkRunner.Run<Cold>();\r
      [Benchmark] public int Spin() { int s = 3; for (int i = 0; i < 50_000_000; i++) s = s * s ^ i; return s; } }`,
  });
  const [profile] = await profilesOf(['Cold.cs'], { cwd });
  expect(profile.timing.includesSampling).toBe(true);
  expect(sumOf(profile, 'Spin')).toBeGreaterThan(50);
});

dotnetTest("shows a compile error against the user's file and line", async () => {
  const cwd = folderWith({ 'Bad.cs': 'public class Bad {\n  [Benchmark] public int F() => missing;\n}' });
  await expectRefusal(['Bad.cs'], { cwd }, 3, `${cwd}/Bad.cs(2,33): error CS0103: The name 'missing' does not exist`);
});

dotnetTest("passes on BenchmarkDotNet's objection to a declaration", async () => {
  const cwd = folderWith({ 'Hidden.cs': 'public class Hidden { [Benchmark] public static int F() => 1; }' });
  await expectRefusal(['Hidden.cs'], { cwd }, 2, /static/);
});

test('names a missing SDK', async () => {
  const options = { cwd: folderWith({ 'A.cs': '' }), env: { PATH: scratchFolder(), DOTNET_ROOT: '' } };
  await expectRefusal(['A.cs'], options, 3, /needs the \.NET SDK.*dot\.net\/download/);
});
