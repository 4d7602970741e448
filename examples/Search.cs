// IndexOf compares a vector of bytes at a time. In a short buffer the way into and out of its loop costs as much as
// the loop; in a long one only the loop counts.
using BenchmarkDotNet.Attributes;

public class Search
{
    byte[] text = [];

    [Params(100, 10_000)]
    public int Length { get; set; }

    [GlobalSetup]
    public void Fill()
    {
        text = new byte[Length];
        text[^1] = (byte)'\n';
    }

    [Benchmark]
    public int IndexOf() => text.AsSpan().IndexOf((byte)'\n');
}
