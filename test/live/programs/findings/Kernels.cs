// One method for each finding, and near misses. Each runs for the same CPU time.
using System;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Threading;

interface IStep { int Next(int x); }
class A : IStep { public int Next(int x) => x + 1; }
class B : IStep { public int Next(int x) => x + 2; }
class C : IStep { public int Next(int x) => x ^ 3; }
class D : IStep { public int Next(int x) => x - 4; }
class E : IStep { public int Next(int x) => x | 5; }

static class Kernels
{
    const MethodImplOptions Apart = MethodImplOptions.NoInlining;
    static int[] values = Enumerable.Range(0, 512).Select(i => i * 7 % 512).ToArray();
    static IStep[] mixed = values.Select(i => new IStep[] { new A(), new B(), new C(), new D(), new E() }[i % 5]).ToArray();
    static IStep[] alike = values.Select(IStep (_) => new A()).ToArray();
    static object kept;
    static int counter;

    [MethodImpl(Apart)] static int Sum() { int sum = 0; foreach (int value in values) sum += value; return sum; }
    [MethodImpl(Apart)] static int Gather() { int sum = 0; var array = values; foreach (int at in array) sum += array[at]; return sum; }
    [MethodImpl(Apart)] static int Guarded() { int x = 0; foreach (var step in alike) x = step.Next(x); return x; }
    [MethodImpl(Apart)] static int Indirect() { int x = 0; foreach (var step in mixed) x = step.Next(x); return x; }
    [MethodImpl(Apart)] static int Direct() { int x = 0; for (int i = 0; i < 512; i++) x = Callee(x); return x; }
    [MethodImpl(Apart)] static int Callee(int x) => x + 1;
    [MethodImpl(Apart)] static int Allocate() { for (int i = 0; i < 512; i++) kept = new A(); return 0; }
    [MethodImpl(Apart)] static int Atomic() { for (int i = 0; i < 512; i++) Interlocked.Increment(ref counter); return 0; }

    [MethodImpl(Apart)]
    static int Vector()
    {
        var (sum, array) = (Vector128<int>.Zero, values);
        for (int i = 0; i < array.Length; i += 4) sum += Vector128.LoadUnsafe(ref array[0], (nuint)i);
        return sum[0];
    }

    [MethodImpl(MethodImplOptions.NoOptimization | Apart)]
    static int Unoptimized() { int x = 1; for (int i = 0; i < 512; i++) x = x * 3 + values[i]; return x; }

    static void Main()
    {
        Func<int>[] kernels = [Sum, Gather, Guarded, Indirect, Direct, Allocate, Atomic, Vector, Unoptimized];
        // Taking turns gives the runtime time to optimize them all.
        for (int turn = 0; turn < 10; turn++)
            foreach (var kernel in kernels)
                for (var end = Environment.CpuUsage.TotalTime + TimeSpan.FromMilliseconds(40); Environment.CpuUsage.TotalTime < end;)
                    for (int round = 0; round < 1000; round++) kernel();
    }
}
