// One method for each finding, and near misses. Each runs for the same CPU time.
// Run with -XX:CompileCommand=dontinline,Kernels::* so that each keeps its own code.
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;

public class Kernels {
    static int[] values = new int[4096], others = new int[4096];
    static IntUnaryOperator[] steps = {x -> x + 1, x -> x + 2, x -> x ^ 3, x -> x - 4};
    static Object[] kept = new Object[16];
    static AtomicInteger counter = new AtomicInteger();

    static int hash() { int x = 0; for (int value : values) x = (x ^ value) * 31; return x; }
    static int vector() { int[] a = others, b = values; for (int i = 0; i < a.length; i++) a[i] += b[i]; return 0; }
    static int gather() { int x = 0; int[] a = values; for (int at : a) x = x * 3 + a[at]; return x; }
    static int indirect() { int x = 0; for (int i = 0; i < 4096; i++) x = steps[i & 3].applyAsInt(x); return x; }
    static int allocate() { for (int i = 0; i < 4096; i++) kept[i & 15] = new int[4]; return 0; }
    static int atomic() { for (int i = 0; i < 4096; i++) counter.incrementAndGet(); return 0; }
    static int divide() { int x = 1, by = values[1]; for (int i = 0; i < 4096; i++) x = (x + 1000003) / by; return x; }

    public static void main(String[] arguments) {
        for (int i = 0; i < values.length; i++) values[i] = i * 7 % values.length;
        IntSupplier[] kernels = {Kernels::hash, Kernels::vector, Kernels::gather, Kernels::indirect, Kernels::allocate,
            Kernels::atomic, Kernels::divide};
        var clock = ManagementFactory.getThreadMXBean();
        for (IntSupplier kernel : kernels)
            for (long end = clock.getCurrentThreadCpuTime() + 400_000_000; clock.getCurrentThreadCpuTime() < end;)
                for (int round = 0; round < 100; round++) kernel.getAsInt();
    }
}
