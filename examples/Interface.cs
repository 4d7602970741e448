// The call only ever reaches one class. The JIT sees that in its profile, tests for the class and inlines the method;
// the real interface call stays behind as a fallback that never runs.
using BenchmarkDotNet.Attributes;

public interface IShape
{
    int Area(int scale);
}

public class Square : IShape
{
    public int Side = 3;

    public int Area(int scale) => Side * Side * scale;
}

public class Interface
{
    readonly IShape[] shapes = Enumerable.Range(0, 64).Select(_ => (IShape)new Square()).ToArray();

    [Benchmark]
    public int TotalArea()
    {
        int total = 0;
        foreach (IShape shape in shapes)
            total += shape.Area(2);
        return total;
    }
}
