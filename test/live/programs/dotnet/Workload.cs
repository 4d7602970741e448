// Usage: Workload <mode> <CPU seconds>. Prints "ready <pid>" and runs the mode for that long.
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

static class Program
{
    static long sink;

    static double CpuSeconds => Environment.CpuUsage.TotalTime.TotalSeconds;

    static void Main(string[] args)
    {
        Action step = args[0] switch
        {
            "shares" => Shares,
            "calls" => Calls,
            "osr" => () => sink += Work.LongLoop(3e8),
            "library" => Library,
            "kill" => Process.GetCurrentProcess().Kill,
            _ => throw new ArgumentException(args[0]),
        };
        Console.WriteLine($"ready {Environment.ProcessId}");
        var end = CpuSeconds + double.Parse(args[1]);
        var batch = args[0] == "osr" ? 1 : 100;
        do for (var i = 0; i < batch; i++) step();
        while (CpuSeconds < end);
    }

    // Heavy does three times the work of Light.
    static void Shares() => sink += Work.Heavy(sink) + Work.Light(sink);

    static readonly int[] numbers = Enumerable.Range(0, 256).ToArray();
    static readonly IShape[] shapes = [new Square(), new Circle(), new Line(), new Point()];
    static readonly Box<string>.Inner<int> inner = new();

    static void Calls()
    {
        for (var i = 0; i < 200; i++)
            sink += Work.Caller(numbers, i) + Work.Vectors(numbers) + Work.Switch(numbers) + Work.Areas(shapes) +
                Work.Allocate(i).Length + inner.Pick("text", ref i, numbers);
    }

    static void Library()
    {
        for (var i = 0; i < 100; i++) sink += decimal.Parse((sink % 1000 + 0.5m).ToString()).GetHashCode() & 1;
    }
}

static class Work
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static long Heavy(long x)
    {
        for (var i = 0; i < 3000; i++) x = x * 31 + (x >> 7);
        return x;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static long Light(long x)
    {
        for (var i = 0; i < 1000; i++) x = x * 31 + (x >> 7);
        return x;
    }

    // Few calls and many steps, so it leaves tier 0 in mid-loop.
    public static long LongLoop(double steps)
    {
        long x = 1;
        for (var i = 0; i < steps; i++) x = x * 31 + (x >> 7);
        return x;
    }

    // The index is unknown to the JIT, so the bounds check and its throw helper stay.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static long Caller(int[] values, int seed)
    {
        long total = 0;
        for (var i = 0; i < 50; i++) total += Callee(values[(seed + i * 7) % 251]);
        return total < 0 ? NeverCalled(total) : total;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Callee(int x) => x * 3 + 1;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long NeverCalled(long x) => -x;

    // The constant lies after the last instruction.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Vectors(int[] values)
    {
        var total = Vector128<int>.Zero;
        for (var i = 0; i + 4 <= values.Length; i += 4)
            total += Vector128.LoadUnsafe(ref values[i]) * Vector128.Create(3, 5, 7, 11);
        return Vector128.Sum(total);
    }

    // So does the jump table.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Switch(int[] values)
    {
        var total = 0;
        foreach (var value in values)
            switch (value & 7)
            {
                case 0: total += 3; break;
                case 1: total ^= value; break;
                case 2: total *= 5; break;
                case 3: total -= value; break;
                case 4: total >>= 1; break;
                case 5: total |= 64; break;
            }
        return total;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Areas(IShape[] shapes)
    {
        var total = 0;
        for (var i = 0; i < 64; i++) total += shapes[i % shapes.Length].Area();
        return total;
    }

    static object[] kept;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object[] Allocate(int seed)
    {
        var boxes = new object[16];
        for (var i = 0; i < boxes.Length; i++) boxes[i] = seed + i;
        return kept = boxes;
    }
}

class Box<T>
{
    public class Inner<U>
    {
        [MethodImpl(MethodImplOptions.NoInlining)]
        public int Pick<V>(T item, ref U seed, V[] values)
        {
            var total = 0;
            for (var i = 0; i < 100; i++) total += EqualityComparer<V>.Default.Equals(values[i], values[0]) ? 1 : i;
            return total;
        }
    }
}

interface IShape { int Area(); }
class Square : IShape { public int Area() => 4; }
class Circle : IShape { public int Area() => 3; }
class Line : IShape { public int Area() => 1; }
class Point : IShape { public int Area() => 0; }
