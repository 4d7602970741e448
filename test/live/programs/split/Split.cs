// `heavy` does three times the work of `light`. The argument is the number of rounds, of about 50 µs each.
using System.Runtime.CompilerServices;

static class Split
{
    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.AggressiveOptimization)]
    static uint light(uint x, int steps)
    {
        for (int i = 0; i < steps; i++) x = x * 1664525 + (x >> 7);
        return x;
    }

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.AggressiveOptimization)]
    static uint heavy(uint x, int steps)
    {
        for (int i = 0; i < steps; i++) x = x * 22695477 + (x >> 7);
        return x;
    }

    static void Main(string[] args)
    {
        uint x = 1;
        for (long round = long.Parse(args[0]); round > 0; round--) x = heavy(light(x, 10000), 30000);
        System.Console.WriteLine($"done {x}");
    }
}
