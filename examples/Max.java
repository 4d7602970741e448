// Two ways to find the largest value of an array. C2 unrolls both loops. The first keeps a branch for each element,
// which is rarely taken and so easy to predict; Math.max has none, but each step may have to wait for the last.
package examples;

import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.*;

@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class Max {
    @Param("10000")
    int size;

    int[] values;

    @Setup
    public void fill() {
        values = new Random(1).ints(size).toArray();
    }

    @Benchmark
    public int withBranch() {
        int max = Integer.MIN_VALUE;
        for (int value : values) {
            if (value > max) max = value;
        }
        return max;
    }

    @Benchmark
    public int withMath() {
        int max = Integer.MIN_VALUE;
        for (int value : values) {
            max = Math.max(max, value);
        }
        return max;
    }
}
