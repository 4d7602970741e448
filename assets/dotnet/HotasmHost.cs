// Stands in for BenchmarkDotNet's host process, which would build in the user's folder and run every case in one go.
//   <assembly> list <folder> <arguments>...   writes cases.json, and BenchmarkDotNet's own program for each class
//   <assembly> run <index> <arguments>...     runs a case whose job is in process
namespace Hotasm;

// Inside a namespace, these names win over any that the user declares.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.Json;
using BenchmarkDotNet.Characteristics;
using BenchmarkDotNet.Configs;
using BenchmarkDotNet.ConsoleArguments;
using BenchmarkDotNet.Diagnosers;
using BenchmarkDotNet.Environments;
using BenchmarkDotNet.Jobs;
using BenchmarkDotNet.Loggers;
using BenchmarkDotNet.Running;
using BenchmarkDotNet.Toolchains;
using BenchmarkDotNet.Toolchains.CoreRun;
using BenchmarkDotNet.Toolchains.DotNetCli;
using BenchmarkDotNet.Validators;
using Perfolizer.Mathematics.OutlierDetection;

class HotasmHost : GeneratorBase, IValidator
{
    readonly List<BenchmarkCase> found = new();
    readonly List<string> refusals = new();
    string folder;

    static void Main(string[] args)
    {
        var host = new HotasmHost { folder = args[2] };
        var cases = host.Find(Assembly.LoadFrom(args[0]), args[3..]);
        if (args[1] == "list") host.List(cases);
        else Run(cases[int.Parse(args[2])]);
        // The user's Main may have left threads running.
        Environment.Exit(0);
    }

    static void Run(BenchmarkCase one) => BenchmarkRunner.Run(new BenchmarkRunInfo(new[] { one }, one.Descriptor.Type, one.Config));

    public bool TreatsWarningsAsErrors => true;

    // Every way to start a run validates its cases first, with their final jobs. An error there stops it.
    public IEnumerable<ValidationError> Validate(ValidationParameters run)
    {
        found.AddRange(run.Benchmarks);
        var errors = run.Config.GetValidators().Where(other => other != this).SelectMany(other => other.Validate(run));
        refusals.AddRange(errors.Where(error => error.IsCritical).Select(error => error.Message));
        return new[] { new ValidationError(true, "hotasm runs these cases itself.") };
    }

    BenchmarkCase[] Find(Assembly assembly, string[] arguments)
    {
        var log = new AccumulationLogger();
        var (understood, options, _) = ConfigParser.Parse(arguments, log);
        if (!understood)
        {
            refusals.Add(log.GetLog());
            return Array.Empty<BenchmarkCase>();
        }
        var mandatory = (IValidator[])typeof(ImmutableConfigBuilder).GetField("MandatoryValidators", BindingFlags.NonPublic | BindingFlags.Static).GetValue(null);
        int slot = Array.IndexOf(mandatory, ShadowCopyValidator.DontFailOnError);
        mandatory[slot] = this;
        // The answer to BenchmarkSwitcher's question.
        Console.SetIn(new StringReader("*\n"));
        var main = assembly.EntryPoint;
        try { main?.Invoke(null, main.GetParameters().Length > 0 ? new object[] { Array.Empty<string>() } : null); }
        catch (TargetInvocationException) when (found.Count > 0) { /* It reads a summary that has no results. */ }
        if (found.Count == 0) BenchmarkSwitcher.FromAssembly(assembly).RunAll();
        mandatory[slot] = ShadowCopyValidator.DontFailOnError;

        var overrides = options.GetJobs().DefaultIfEmpty(Job.Default);
        return found
            .SelectMany(one => overrides.Select(job => WithJob(one, job, options)))
            .Where(one => options.GetFilters().All(filter => filter.Predicate(one)))
            .DistinctBy(one => (one.Descriptor, one.Parameters, Describe(one.Job)))
            .OrderBy(one => one.Descriptor.Type.FullName, StringComparer.Ordinal)
            .ToArray();
    }

    BenchmarkCase WithJob(BenchmarkCase one, Job overrides, IConfig options)
    {
        var job = one.Job.UnfreezeCopy().Apply(overrides);
        if (job.HasValue(InfrastructureMode.EngineFactoryCharacteristic)) refusals.Add("A job with its own engine cannot be profiled. Remove WithEngineFactory.");
        var config = ManualConfig.CreateEmpty().AddLogger(ConsoleLogger.Default).WithOptions(ConfigOptions.DisableLogFile);
        config.AddDiagnoser(one.Config.GetDiagnosers().Concat(options.GetDiagnosers()).OfType<MemoryDiagnoser>().ToArray());
        job.Infrastructure.EngineFactory = new HotasmProbe();
        return BenchmarkCase.Create(one.Descriptor, job.Freeze(), one.Parameters, ImmutableConfigBuilder.Create(config));
    }

    static string Describe(Job job) => job.HasValue(CharacteristicObject.IdCharacteristic) ? job.Id + " " + Settings(job) : Settings(job);

    static string Settings(Job job) => string.Join(", ", CharacteristicSetPresenter.Display.ToPresentation(job).Split(", ").Where(part => !part.StartsWith("EngineFactory=")));

    void List(BenchmarkCase[] cases)
    {
        var programs = cases.Where(one => refusals.Count == 0 && one.Job.Infrastructure.Toolchain?.IsInProcess != true).GroupBy(one => one.Descriptor.Type);
        var places = new Dictionary<BenchmarkCase, object>();
        foreach (var group in programs)
        {
            var members = group.Select((one, id) => new BenchmarkBuildInfo(one, one.Config, id)).ToArray();
            var partition = new BuildPartition(members, new CompositeResolver(EnvironmentResolver.Instance, InfrastructureResolver.Instance));
            var generated = GenerateProject(partition, NullLogger.Instance, folder);
            if (!generated.IsGenerateSuccess) refusals.Add(generated.GenerateException.Message);
            foreach (var member in members) places[member.BenchmarkCase] = new { source = generated.ArtifactsPaths.ProgramCodePath, id = member.Id.Value };
        }
        object listing = refusals.Count > 0 ? new { refused = string.Join("\n", refusals.Distinct()) } : new { cases = cases.Select(one => new
        {
            method = BenchmarkDotNet.Exporters.FullNameProvider.GetBenchmarkName(one).Split('(')[0],
            parameters = one.Parameters.Items.ToDictionary(item => item.Name, item => item.ToDisplayText()),
            variant = new { job = one.Job.HasValue(CharacteristicObject.IdCharacteristic) ? one.Job.Id : Settings(one.Job) is "" ? "Default" : Settings(one.Job) },
            dropsOutliers = one.Job.ResolveValue(AccuracyMode.OutlierModeCharacteristic, BenchmarkDotNet.Engines.EngineResolver.Instance) is OutlierMode.RemoveUpper or OutlierMode.RemoveAll,
            program = places.GetValueOrDefault(one),
            launches = Math.Max(1, one.Job.Run.LaunchCount),
            variables = (one.Job.Environment.EnvironmentVariables ?? Array.Empty<EnvironmentVariable>()).Select(variable => new[] { variable.Key, variable.Value }),
            gc = one.Job.Environment.Gc.GetCharacteristicsWithValues().ToDictionary(setting => setting.Id, setting => setting[one.Job.Environment.Gc]),
            corerun = (one.Job.Infrastructure.Toolchain as CoreRunToolchain)?.SourceCoreRun.FullName,
            needs = OtherBuild(one.Job),
        }) };
        File.WriteAllText(Path.Combine(folder, "cases.json"), JsonSerializer.Serialize(listing));
    }

    // What the job asks for that this build on this runtime is not.
    static string OtherBuild(Job job)
    {
        string current = $"net{Environment.Version.Major}.0";
        var toolchain = job.Infrastructure.Toolchain;
        if (job.Environment.Runtime is { } runtime && (runtime is not CoreRuntime || runtime.MsBuildMoniker != current)) return runtime.Name;
        if (toolchain is { IsInProcess: false } and not CoreRunToolchain
            && (toolchain is not BenchmarkDotNet.Toolchains.CsProj.CsProjCoreToolchain || toolchain.Generator is not DotNetCliGenerator { CliPath: null } cli || cli.TargetFrameworkMoniker != current)) return toolchain.Name;
        return job.Infrastructure.GetCharacteristicsWithValues().Select(setting => setting.Id).FirstOrDefault(id => id is "Arguments" or "NuGetReferences" or "BuildConfiguration");
    }

    protected override string GetBuildArtifactsDirectoryPath(BuildPartition partition, string name) => Directory.CreateDirectory(Path.Combine(folder, Guid.NewGuid().ToString())).FullName;
    protected override string[] GetArtifactsToCleanup(ArtifactsPaths paths) => Array.Empty<string>();
    protected override void GenerateAppConfig(BuildPartition partition, ArtifactsPaths paths) { }
    protected override void GenerateBuildScript(BuildPartition partition, ArtifactsPaths paths) { }
}
