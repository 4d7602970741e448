// One sum through a table of indices. With CHECKED it indexes the array, which needs a bounds check each time.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

public static class Bounds
{
    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.AggressiveOptimization)]
    static int Sum(int[] values, uint[] indices)
    {
        int sum = 0;
        for (int i = 0; i < indices.Length; i++)
        {
#if CHECKED
            sum += values[indices[i]];
#else
            sum += Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(values), indices[i]);
#endif
        }
        return sum;
    }

    public static void Main()
    {
        var values = new int[4000];
        var indices = new uint[4000];
        long total = 0;
        for (int round = 0; round < 200_000; round++) total += Sum(values, indices);
        Console.WriteLine(total);
    }
}
