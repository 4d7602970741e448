// The same cases as cases.ts and Cases.java, each with a known answer.
using System.Diagnostics;
using System.Runtime.CompilerServices;
using BenchmarkDotNet.Attributes;

public class Cases
{
    int seed = 3;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int light(int state, int steps)
    {
        for (int i = 0; i < steps; i++) state = state * state ^ i;
        return state;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int heavy(int state, int steps)
    {
        for (int i = 0; i < steps; i++) state = state * state ^ i;
        return state;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int burnInSetUp(int state, int steps)
    {
        for (int i = 0; i < steps; i++) state = state * state ^ i;
        return state;
    }

    [GlobalSetup(Target = nameof(split))]
    public void Burn()
    {
        var until = Process.GetCurrentProcess().TotalProcessorTime + TimeSpan.FromSeconds(2);
        while (Process.GetCurrentProcess().TotalProcessorTime < until) seed = burnInSetUp(seed, 10_000_000);
    }

    [Benchmark]
    public int split() => heavy(light(seed, 10_000), 30_000);

    [IterationSetup(Target = nameof(betweenIterations)), IterationCleanup(Target = nameof(betweenIterations))]
    public void BurnEachTime() => seed = burnInSetUp(seed, 20_000_000);

    [Benchmark, WarmupCount(1), IterationCount(12)]
    public int betweenIterations() => light(seed, 20_000_000);

    [Benchmark]
    public void sleeps() => Thread.Sleep(2);

    static void elsewhere()
    {
        for (int i = 0, state = 1; state != 5 || i != -1; i = (i + 1) & int.MaxValue) state = state * state ^ i;
    }

    [GlobalSetup(Target = nameof(besideThread))]
    public void StartThread() => new Thread(elsewhere) { IsBackground = true }.Start();

    [Benchmark]
    public int besideThread() => light(seed, 10_000);

    [Benchmark]
    public int nano() => seed;

    [Benchmark]
    public void failsByThrowing() => throw new InvalidOperationException("thrown on purpose");

    [Benchmark]
    public void failsByHanging() => Thread.Sleep(Timeout.Infinite);
}
