import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntSupplier;

/** Spends time in each kind of code that HotSpot has. Arguments: rounds, and then `wait` to stay until input ends. */
public class Kinds {
    interface Shape { int area(); }
    abstract static class Base implements Shape { abstract int sides(); }
    static class Square extends Base { public int area() { return 4; } int sides() { return 4; } }
    static class Circle extends Base { public int area() { return 3; } int sides() { return 0; } }
    static class Line extends Base { public int area() { return 0; } int sides() { return 1; } }

    static final Base[] BASES = { new Square(), new Circle(), new Line() };
    static final Shape[] SHAPES = BASES.clone();
    static final int[] FROM = new int[4096], TO = new int[4096];
    static MethodHandle handle;
    static volatile Object kept;
    static volatile long sink;
    int größe = 3;

    static int megamorphic() {
        int sum = 0;
        for (int i = 0; i < 600; i++) sum += SHAPES[i % 3].area() + BASES[i % 3].sides();
        return sum;
    }

    static void copy(int length) {
        System.arraycopy(FROM, 0, TO, 0, length);
    }

    /** The tests keep this one from being compiled. */
    static int interpreted(int seed) {
        for (int i = 0; i < 10; i++) seed = seed * 31 + i;
        return seed;
    }

    /** The tests keep this one from being inlined. */
    static int leaf(int seed) {
        for (int i = 0; i < 3000; i++) seed = seed * 31 + (seed >>> 7);
        return seed;
    }

    static int adapted(int seed) {
        for (int i = 0; i < 50; i++) seed = interpreted(seed);
        return seed;
    }

    static long natives() {
        long sum = 0;
        for (int i = 0; i < 40; i++) sum += Runtime.getRuntime().maxMemory();
        return sum;
    }

    static int mixed(Kinds kinds, Object object, int round) throws Throwable {
        int sum = 0;
        for (int i = 0; i < 100; i++) {
            IntSupplier supplier = () -> kinds.größe + round;
            kept = new StringBuilder[8];
            if (object instanceof Square) sum += ((Square) object).area();
            sum += supplier.getAsInt() + (int) handle.invokeExact(i);
        }
        return sum + leaf(sum);
    }

    public static void main(String[] arguments) throws Throwable {
        handle = MethodHandles.lookup().findStatic(Math.class, "abs", MethodType.methodType(int.class, int.class));
        Kinds kinds = new Kinds();
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            for (int i = 0; i < 16; i++) copy(4000 + i);
            sink = megamorphic() + adapted(round) + natives() + mixed(kinds, BASES[round % 3], round);
        }
        if (arguments.length > 1) {
            System.err.println("ready");
            System.in.read();
        }
    }
}
