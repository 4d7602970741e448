import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.*;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.*;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.*;

/**
 * Lists JMH's cases, or has JMH's own runner run one of them.
 *
 *   list <file> <JMH arguments>...
 *   run <index> <brief> <count> <that many JVM flags>... <JMH arguments>...
 */
public class HotasmHost {
    final BenchmarkListEntry entry;
    final Map<String, String> parameters;

    HotasmHost(BenchmarkListEntry entry, Map<String, String> parameters) {
        this.entry = entry;
        this.parameters = parameters;
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("list")) {
            String listing;
            try {
                List<HotasmHost> cases = cases(new CommandLineOptions(Arrays.copyOfRange(args, 2, args.length)));
                listing = cases.stream().map(HotasmHost::json).collect(Collectors.joining(",", "{\"cases\":[", "]}"));
            } catch (CommandLineOptionException | IllegalArgumentException error) {
                listing = "{\"refused\":" + quoted("JMH refuses its arguments: " + error.getMessage()) + "}";
            }
            Files.write(Paths.get(args[1]), listing.getBytes(StandardCharsets.UTF_8));
            return;
        }
        int rest = 4 + Integer.parseInt(args[3]);
        HotasmProbe.forkOptions.addAll(Arrays.asList(args).subList(4, rest));
        Options user = new CommandLineOptions(Arrays.copyOfRange(args, rest, args.length));
        cases(user).get(Integer.parseInt(args[1])).run(user, Boolean.parseBoolean(args[2]));
    }

    static List<HotasmHost> cases(Options options) {
        List<HotasmHost> cases = new ArrayList<>();
        if (HotasmHost.class.getResource(BenchmarkList.BENCHMARK_LIST) == null) return cases;
        SortedSet<BenchmarkListEntry> entries = new TreeSet<>();
        for (BenchmarkListEntry entry : BenchmarkList.defaultList().find(OutputFormatFactory.createFormatInstance(System.out, VerboseMode.SILENT), options.getIncludes(), options.getExcludes())) {
            Collection<Mode> modes = options.getBenchModes().isEmpty() ? EnumSet.of(entry.getMode()) : options.getBenchModes();
            for (Mode mode : modes.contains(Mode.All) ? EnumSet.complementOf(EnumSet.of(Mode.All)) : modes) entries.add(entry.cloneWith(mode));
        }
        for (BenchmarkListEntry entry : entries) {
            List<Map<String, String>> rows = Collections.singletonList(new TreeMap<>());
            for (Map.Entry<String, String[]> parameter : entry.getParams().orElse(Collections.emptyMap()).entrySet()) {
                Collection<String> values = options.getParameter(parameter.getKey()).orElse(Arrays.asList(parameter.getValue()));
                if (values.isEmpty()) throw new IllegalArgumentException(parameter.getKey() + " has no value. Give one with -- -p " + parameter.getKey() + "=<value>.");
                rows = rows.stream().flatMap(row -> values.stream().map(value -> {
                    Map<String, String> longer = new TreeMap<>(row);
                    longer.put(parameter.getKey(), value);
                    return longer;
                })).collect(Collectors.toList());
            }
            for (Map<String, String> row : rows) cases.add(new HotasmHost(entry, row));
        }
        return cases;
    }

    static String quoted(String text) {
        return text.chars().mapToObj(c -> c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", c) : String.valueOf((char) c)).collect(Collectors.joining("", "\"", "\""));
    }

    String json() {
        String values = parameters.entrySet().stream().map(each -> quoted(each.getKey()) + ":" + quoted(each.getValue())).collect(Collectors.joining(","));
        return "{\"method\":" + quoted(entry.getUsername()) + ",\"parameters\":{" + values + "},\"variant\":{\"mode\":\"" + entry.getMode().shortLabel() + "\"},\"dropsOutliers\":false}";
    }

    void run(Options user, boolean brief) {
        ChainedOptionsBuilder options = new OptionsBuilder().parent(user).mode(entry.getMode()).addProfiler(HotasmProbe.class);
        // The user's patterns are added to ours, so only excluding can narrow them.
        options.exclude("^(?!" + Pattern.quote(entry.getUsername()) + "$)");
        parameters.forEach(options::param);
        int forks = user.getForkCount().orElse(entry.getForks().orElse(1));
        options.forks(brief ? 1 : forks);
        if (brief) options.warmupForks(0);
        if (entry.getMode() != Mode.SingleShotTime) {
            boolean ownWarmup = user.getWarmupIterations().hasValue() || entry.getWarmupIterations().hasValue() || user.getWarmupTime().hasValue() || entry.getWarmupTime().hasValue();
            if (!ownWarmup) HotasmProbe.forkOptions.add("-Dhotasm.settle=true");
            int warmups = user.getWarmupIterations().orElse(entry.getWarmupIterations().orElse(5));
            int measurements = user.getMeasurementIterations().orElse(entry.getMeasurementIterations().orElse(
                user.getMeasurementTime().hasValue() || entry.getMeasurementTime().hasValue() ? Defaults.MEASUREMENT_ITERATIONS : brief ? 12 : 20));
            options.warmupIterations(warmups).measurementIterations(measurements);
            options.warmupTime(user.getWarmupTime().orElse(entry.getWarmupTime().orElse(share(ownWarmup ? 1000 : 600, warmups))));
            options.measurementTime(user.getMeasurementTime().orElse(entry.getMeasurementTime().orElse(share(brief ? 600 : 2000, measurements))));
        }
        // A second hotasm, or a JMH run of the user's, is no reason to fail. The executor is for a run without a fork.
        System.setProperty("jmh.ignoreLock", "true");
        System.getProperties().putIfAbsent("jmh.executor", "CUSTOM");
        System.getProperties().putIfAbsent("jmh.executor.class", "HotasmExecutor");
        try {
            new Runner(options.shouldFailOnError(true).build()).run();
        } catch (RunnerException error) {
            // JMH has printed what the benchmark threw.
            if (!(error.getCause() instanceof BenchmarkException)) System.err.println(error.getCause() == null ? error : error.getCause());
            System.exit(1);
        }
        System.exit(0);
    }

    static TimeValue share(int milliseconds, int iterations) {
        return TimeValue.milliseconds(Math.max(50, milliseconds / Math.max(1, iterations)));
    }
}
