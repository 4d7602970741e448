// The same cases as cases.ts and Cases.cs, each with a known answer.
package cases;

import java.lang.management.*;
import org.openjdk.jmh.annotations.*;

@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
public class Cases {
    int seed = 3;

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    static int light(int state, int steps) {
        for (int i = 0; i < steps; i++) state = state * state ^ i;
        return state;
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    static int heavy(int state, int steps) {
        for (int i = 0; i < steps; i++) state = state * state ^ i;
        return state;
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    static int burnInSetUp(int state, int steps) {
        for (int i = 0; i < steps; i++) state = state * state ^ i;
        return state;
    }

    @State(Scope.Thread)
    public static class Burnt {
        int seed = 3;

        @Setup
        public void burn() {
            ThreadMXBean threads = ManagementFactory.getThreadMXBean();
            while (threads.getCurrentThreadCpuTime() < 2.2e9) seed = burnInSetUp(seed, 1_000_000);
        }
    }

    @Benchmark
    public int split(Burnt state) {
        return heavy(light(state.seed, 10_000), 30_000);
    }

    @State(Scope.Thread)
    public static class BurntEachTime {
        int seed = 3;

        @Setup(Level.Iteration)
        @TearDown(Level.Iteration)
        public void burn() {
            seed = burnInSetUp(seed, 40_000_000);
        }
    }

    @Benchmark
    @Warmup(iterations = 2, time = 200, timeUnit = java.util.concurrent.TimeUnit.MILLISECONDS)
    @Measurement(iterations = 10, time = 80, timeUnit = java.util.concurrent.TimeUnit.MILLISECONDS)
    public int betweenIterations(BurntEachTime state) {
        return light(state.seed, 10_000);
    }

    @Benchmark
    public void sleeps() throws InterruptedException {
        Thread.sleep(2);
    }

    @State(Scope.Thread)
    public static class Busy {
        static volatile int sink;

        static void elsewhere() {
            for (int i = 0; ; i++) sink = sink * sink ^ i;
        }

        @Setup
        public void start() {
            Thread thread = new Thread(Busy::elsewhere);
            thread.setDaemon(true);
            thread.start();
        }
    }

    @Benchmark
    public int besideThread(Busy busy) {
        return light(seed, 10_000);
    }

    @Benchmark
    public int nano() {
        return seed;
    }

    @Benchmark
    public void failsByThrowing() {
        throw new IllegalStateException("thrown on purpose");
    }

    @Benchmark
    public void failsByHanging() throws InterruptedException {
        Thread.sleep(Long.MAX_VALUE);
    }
}
