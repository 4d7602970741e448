// Formatting an enum takes many small steps: a box, a look at its type, one arm of a long method, and a new string.
// The time spreads over managed code and the runtime's allocation helpers.
using BenchmarkDotNet.Attributes;

public class EnumName
{
    [Benchmark, Arguments(DayOfWeek.Friday, "X")]
    public string Format(DayOfWeek day, string format) => day.ToString(format);
}
