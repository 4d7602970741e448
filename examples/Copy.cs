// The JIT cannot prove that n fits both arrays, so it clones the loop: a fast copy without bounds checks, and a slow
// one that keeps them. Either moves one byte a step, where CopyTo moves a vector.
using BenchmarkDotNet.Attributes;

public class Copy
{
    readonly byte[] source = new byte[1024], target = new byte[1024];

    [Benchmark, Arguments(200)]
    public void Loop(int n)
    {
        byte[] from = source, to = target;
        for (int i = 0; i < n; i++)
            to[i] = from[i];
    }

    [Benchmark, Arguments(200)]
    public void CopyTo(int n) => source.AsSpan(0, n).CopyTo(target);
}
