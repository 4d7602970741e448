import java.util.Random;

/** Finds an array's maximum through a helper that the JIT inlines. Arguments: rounds, and then `halt` to end abruptly. */
public class Max {
    final int[] data = new Random(1).ints(4096).toArray();
    static volatile int sink;

    static int bigger(int a, int b) {
        return a > b ? a : b;
    }

    int max() {
        int best = Integer.MIN_VALUE;
        for (int i = 0; i < data.length; i++) {
            best = bigger(best, data[i] ^ best);
        }
        return best;
    }

    public static void main(String[] arguments) {
        Max max = new Max();
        int rounds = Integer.parseInt(arguments[0]);
        for (int round = 0; round < rounds; round++) {
            sink = max.max();
            if (round == 30_000) System.err.println("warm " + ProcessHandle.current().pid());
        }
        if (arguments.length > 1) Runtime.getRuntime().halt(0);
    }
}
