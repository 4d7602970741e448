// Runs inside the benchmark's process, around BenchmarkDotNet's own engine. It tells hotasm when each measured
// iteration begins and ends (src/harnesses/messages.ts), and shortens whatever the job leaves to the defaults.
namespace Hotasm;

// Inside a namespace, these names win over any that the user declares.
using System;
using System.Diagnostics;
using System.Diagnostics.Tracing;
using System.IO;
using System.Runtime;
using System.Runtime.CompilerServices;
using System.Text;
using BenchmarkDotNet.Engines;
using BenchmarkDotNet.Jobs;
using Perfolizer.Horology;
using static System.FormattableString;

public class HotasmProbe : IEngineFactory
{
    static FileStream messages, replies;
    static Listener listener;
    static bool single;
    static int planned;
    static double iterationSeconds;

    public IEngine CreateReadyToRun(EngineParameters parameters)
    {
        messages = Open("messages", FileAccess.Write);
        replies = Open("replies", FileAccess.Read);
        var job = parameters.TargetJob;
        if (job.HasValue(EnvironmentMode.AffinityCharacteristic))
            Process.GetCurrentProcess().ProcessorAffinity = job.Environment.Affinity;
        single = job.Run.RunStrategy == RunStrategy.ColdStart || job.Run.IterationCount == 1;
        // The factory runs the set-up before it reads the job, which can thus be fitted to the benchmark's speed.
        var setUp = parameters.GlobalSetupAction;
        parameters.GlobalSetupAction = () =>
        {
            (parameters.GlobalSetupAction = setUp)?.Invoke();
            FitDefaults(parameters);
            planned = parameters.TargetJob.Run.IterationCount;
        };
        listener = new Listener();
        return new EngineFactory().CreateReadyToRun(parameters);
    }

    static FileStream Open(string name, FileAccess access) => new FileStream(
        Path.Combine(Environment.GetEnvironmentVariable("HOTASM_PROBE"), name), FileMode.Open, access, FileShare.ReadWrite, 0);

    static void Send(string type, string fields)
    {
        messages.Write(Encoding.ASCII.GetBytes("{\"type\":\"" + type + "\"," + fields + "}\n"));
        if (type != "stage") replies.ReadByte();
    }

    static void Stage(string name, string more = "") => Send("stage", "\"stage\":\"" + name + "\"" + more);

    static void FitDefaults(EngineParameters parameters)
    {
        var job = parameters.TargetJob;
        // A count of warm-up iterations stands for a time only with BenchmarkDotNet's own length of an iteration.
        if (job.Run.RunStrategy != RunStrategy.Throughput || parameters.HasInvocationCount
            || job.HasValue(RunMode.WarmupCountCharacteristic) || job.HasValue(RunMode.MinWarmupIterationCountCharacteristic)
            || job.HasValue(RunMode.MaxWarmupIterationCountCharacteristic)) return;
        Stage("warm-up");
        double callMs = Settle(parameters.WorkloadActionNoUnroll, IdleEngine(parameters.Host));
        double budgetMs = Environment.GetEnvironmentVariable("HOTASM_BRIEF") == "1" ? 600 : 1500;
        job = job.WithWarmupCount(1);
        if (job.HasValue(RunMode.IterationTimeCharacteristic)) callMs = Math.Max(callMs, job.Run.IterationTime.ToMilliseconds());
        else if (job.HasValue(AccuracyMode.MinIterationTimeCharacteristic)) callMs = Math.Max(callMs, job.Accuracy.MinIterationTime.ToMilliseconds());
        else job = job.WithIterationTime(TimeInterval.FromMilliseconds(budgetMs / (job.Run.IterationCount is > 0 and < 30 ? job.Run.IterationCount : 30)));
        if (!job.HasValue(RunMode.IterationCountCharacteristic) && !job.HasValue(RunMode.MinIterationCountCharacteristic)
            && !job.HasValue(RunMode.MaxIterationCountCharacteristic) && !job.HasValue(AccuracyMode.MaxRelativeErrorCharacteristic)
            && !job.HasValue(AccuracyMode.MaxAbsoluteErrorCharacteristic))
            job = job.WithIterationCount((int)Math.Clamp(budgetMs / callMs, 8, 30));
        parameters.TargetJob = job;
        parameters.MeasureExtraStats = true;
    }

    // The engine's own code has tiers too, and would otherwise be compiled in the middle of the measured iterations.
    static IEngine IdleEngine(IHost host)
    {
        Action nothing = () => { };
        Action<long> never = _ => { };
        return new EngineFactory().CreateReadyToRun(new EngineParameters
        {
            Host = host, TargetJob = Job.Dry.WithGcForce(false), OperationsPerInvoke = 1,
            WorkloadActionUnroll = never, WorkloadActionNoUnroll = never, OverheadActionUnroll = never, OverheadActionNoUnroll = never,
            Dummy1Action = nothing, Dummy2Action = nothing, Dummy3Action = nothing, IterationSetupAction = nothing, IterationCleanupAction = nothing,
        });
    }

    // Calls the benchmark until the JIT has no tier left to give it, and returns the milliseconds of one call. The
    // runtime waits for up to two quiet delays of 100 ms (ten times that on one CPU), and then counts 30 calls.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    static double Settle(Action<long> call, IEngine idle)
    {
        long millisecond = Stopwatch.Frequency / 1000, delay = (Environment.ProcessorCount > 1 ? 250 : 2100) * millisecond;
        long began = Stopwatch.GetTimestamp(), changed = began, compiled = 0, count = 1, quietCalls = 0, idleAt = 0;
        while (true)
        {
            long start = Stopwatch.GetTimestamp();
            call(count);
            long end = Stopwatch.GetTimestamp(), methods = JitInfo.GetCompiledMethodCount();
            if (methods != compiled) (compiled, changed, quietCalls) = (methods, end, 0);
            else if (start - changed > delay) quietCalls += count;
            if ((quietCalls > 32 && end - changed > delay + 100 * millisecond) || end - began > 4 * delay + 4000 * millisecond)
                return (double)(end - start) / millisecond / count;
            if (end - start < millisecond / 2) count *= 2;
            if (end < idleAt) continue;
            for (int round = 0; round < 32; round++) idle.RunIteration(new IterationData(IterationMode.Workload, IterationStage.Warmup, round, 1, 1));
            idleAt = end + 40 * millisecond;
        }
    }

    class Listener : EventListener
    {
        readonly string thread = Path.GetFileName(new DirectoryInfo("/proc/thread-self").LinkTarget);
        long start;
        int done;

        protected override void OnEventSourceCreated(EventSource source)
        {
            if (source.Name == "BenchmarkDotNet.EngineEventSource") EnableEvents(source, EventLevel.Informational);
        }

        // Stopwatch counts the nanoseconds of CLOCK_MONOTONIC.
        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        protected override void OnEventWritten(EventWrittenEventArgs written)
        {
            long end = Stopwatch.GetTimestamp();
            if (written.EventSource.Name != "BenchmarkDotNet.EngineEventSource") return;
            string left = planned > 0 && iterationSeconds > 0 ? Invariant($",\"secondsLeft\":{(planned - done) * iterationSeconds:F2}") : "";
            switch (written.EventId)
            {
                case EngineEventSource.WorkloadPilotStartEventId: Stage("pilot"); break;
                case EngineEventSource.OverheadActualStartEventId: Stage("overhead"); break;
                case EngineEventSource.WorkloadWarmupStartEventId: Stage("warm-up", left); break;
                case EngineEventSource.WorkloadPilotStopEventId:
                case EngineEventSource.WorkloadWarmupStopEventId: iterationSeconds = (end - start) / 1e9; break;
                case EngineEventSource.WorkloadActualStartEventId:
                    Send("begin", Invariant($"\"pid\":{Environment.ProcessId},\"threads\":[{thread}],\"single\":{(single ? "true" : "false")}{left}"));
                    break;
                case EngineEventSource.WorkloadActualStopEventId:
                    Send("end", Invariant($"\"start\":{start},\"end\":{end}"));
                    (iterationSeconds, done) = ((end - start) / 1e9, done + 1);
                    break;
            }
            start = Stopwatch.GetTimestamp();
        }
    }
}
