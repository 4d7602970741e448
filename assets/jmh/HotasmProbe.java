import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.*;
import org.openjdk.jmh.profile.*;
import org.openjdk.jmh.results.*;
import org.openjdk.jmh.runner.IterationType;

/**
 * A JMH profiler that tells hotasm of each iteration (src/harnesses/messages.ts). As an external profiler it also adds
 * to a fork's options, which -jvmArgsAppend could only do by replacing the user's.
 */
public class HotasmProbe implements InternalProfiler, ExternalProfiler {
    static final File FOLDER = new File(System.getenv("HOTASM_PROBE"));
    static final File WARMUP_FORK = new File(FOLDER, "warmup-fork");
    static final List<String> forkOptions = new ArrayList<>();
    static final Set<String> threads = ConcurrentHashMap.newKeySet();
    static volatile boolean measured, settling, open;
    static volatile long start, end;
    static OutputStream messages;
    static InputStream replies;
    static String begin;
    static int forks;
    private int warmups, measurements;

    static String self(String link) {
        try {
            return Files.readSymbolicLink(Paths.get("/proc", link)).getFileName().toString();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    static synchronized void send(String type, String fields) {
        try {
            if (messages == null) {
                messages = new FileOutputStream(new File(FOLDER, "messages"), true);
                replies = new FileInputStream(new File(FOLDER, "replies"));
            }
            messages.write(("{\"type\":\"" + type + "\"," + fields + "}\n").getBytes(StandardCharsets.UTF_8));
            if (type.equals("begin") || type.equals("end")) replies.read();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    static void begin() {
        send("begin", begin + ",\"threads\":" + threads);
        open = true;
        start = System.nanoTime();
    }

    static void end() {
        if (!open) return;
        end = System.nanoTime();
        open = false;
        send("end", "\"start\":" + start + ",\"end\":" + end);
    }

    static double seconds(IterationParams iterations, int done) {
        return (iterations.getCount() - done) * iterations.getTime().convertTo(TimeUnit.MILLISECONDS) / 1000.0;
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        double left = Math.max(0, seconds(benchmark.getWarmup(), warmups)) + seconds(benchmark.getMeasurement(), measurements);
        boolean warmup = iteration.getType() == IterationType.WARMUP;
        if (warmup) warmups++;
        else measurements++;
        measured = !warmup && !WARMUP_FORK.exists();
        // The end of the first iteration can throw compiled code away, so the one that waits for the JIT comes later.
        settling = warmup && warmups == 3 && Boolean.getBoolean("hotasm.settle");
        threads.clear();
        // Single shots that follow no warm-up each run other code.
        boolean single = iteration.getCount() == 1 || benchmark.getMode() == Mode.SingleShotTime && benchmark.getWarmup().getCount() == 0;
        begin = "\"pid\":" + self("self") + ",\"single\":" + single + ",\"secondsLeft\":" + left;
        send("stage", "\"stage\":\"" + (measured ? "measuring" : "warm-up") + "\",\"secondsLeft\":" + left);
        if (!measured || HotasmExecutor.inUse) return;
        send("note", "\"text\":\"With jmh.executor set, the samples include each iteration's set-up, and all threads count as the benchmark's.\"");
        begin();
    }

    @Override
    public Collection<? extends Result> afterIteration(BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        end();
        if (!measured || result.getRawPrimaryResults().size() < benchmark.getThreads()) return Collections.emptyList();
        Result<?> primary = result.getPrimaryResult();
        double score = primary.getScore(), unit = TimeUnit.NANOSECONDS.convert(1, benchmark.getTimeUnit());
        double nsPerOp = benchmark.getMode() == Mode.Throughput ? benchmark.getThreads() * unit / score : score * unit;
        long operations = result.getMetadata().getMeasuredOps();
        if (!Double.isFinite(nsPerOp) || !Double.isFinite(score)) score = nsPerOp = operations = 0;
        String fields = "\"operations\":" + operations + ",\"nsPerOp\":" + nsPerOp;
        if (!benchmark.shouldSynchIterations() && HotasmExecutor.inUse) {
            double length = Math.max(iteration.getTime().convertTo(TimeUnit.NANOSECONDS), nsPerOp * operations / benchmark.getThreads());
            fields += ",\"start\":" + (end - (long) length);
        }
        if (benchmark.getMode() == Mode.Throughput) fields += ",\"score\":{\"value\":" + score + ",\"unit\":\"" + primary.getScoreUnit() + "\",\"mode\":\"thrpt\"}";
        send("result", fields);
        result.getSecondaryResults().forEach((label, other) -> {
            if (label.endsWith("gc.alloc.rate.norm") && Double.isFinite(other.getScore())) send("allocated", "\"bytesPerOp\":" + other.getScore());
        });
        return Collections.emptyList();
    }

    @Override
    public Collection<String> addJVMOptions(BenchmarkParams benchmark) {
        List<String> options = new ArrayList<>(forkOptions);
        if (benchmark.getJvmArgs().stream().noneMatch(option -> option.startsWith("-Djmh.executor="))) {
            options.addAll(Arrays.asList("-Djmh.executor=CUSTOM", "-Djmh.executor.class=HotasmExecutor"));
        }
        return options;
    }

    /** Called in the host before each fork, which cannot tell by itself that its results will be thrown away. */
    @Override
    public void beforeTrial(BenchmarkParams benchmark) {
        if (forks++ < benchmark.getWarmupForks()) WARMUP_FORK.mkdir();
        else WARMUP_FORK.delete();
    }

    @Override public Collection<String> addJVMInvokeOptions(BenchmarkParams benchmark) { return Collections.emptyList(); }
    @Override public Collection<? extends Result> afterTrial(BenchmarkResult result, long pid, File out, File err) { return Collections.emptyList(); }
    @Override public boolean allowPrintOut() { return true; }
    @Override public boolean allowPrintErr() { return true; }
    @Override public String getDescription() { return "hotasm"; }
}
