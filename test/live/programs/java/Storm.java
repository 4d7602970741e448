import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.IntUnaryOperator;

/**
 * Has code compiled, deoptimised, unloaded and its memory reused, over and over. Each generation is a new class of the
 * same size, `GenNNNN`, which runs only on a thread of that name. Arguments: generations, and calls in each.
 */
public class Storm {
    static volatile int sink;

    static class Loader extends ClassLoader {
        Class<?> define(String name, byte[] template) {
            String text = new String(template, StandardCharsets.ISO_8859_1).replace("Gen0000", name);
            byte[] bytes = text.getBytes(StandardCharsets.ISO_8859_1);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static void generation(String name, byte[] template, int calls) throws Exception {
        var constructor = new Loader().define(name, template).getDeclaredConstructor();
        constructor.setAccessible(true);
        IntUnaryOperator work = (IntUnaryOperator) constructor.newInstance();
        Thread thread = new Thread(() -> {
            // A negative argument takes a branch that the compiler left out.
            for (int call = 0; call < calls; call++) sink = work.applyAsInt(call < calls / 2 ? call : -call);
        }, name);
        thread.start();
        thread.join();
    }

    public static void main(String[] arguments) throws Exception {
        byte[] template;
        try (InputStream stream = Storm.class.getResourceAsStream("Gen0000.class")) {
            template = stream.readAllBytes();
        }
        for (int number = 1; number <= Integer.parseInt(arguments[0]); number++) {
            generation("Gen" + Integer.toString(10_000 + number).substring(1), template, Integer.parseInt(arguments[1]));
            System.gc();
        }
    }
}

class Gen0000 implements IntUnaryOperator {
    public int applyAsInt(int seed) {
        int hash = seed < 0 ? ~seed : seed;
        for (int i = 0; i < 1000; i++) hash = hash * 31 + (hash >>> 7);
        return hash;
    }
}
