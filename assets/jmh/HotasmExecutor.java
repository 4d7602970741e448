import java.lang.management.*;
import java.lang.reflect.Field;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.runner.InfraControl;

/**
 * JMH's usual fixed pool of workers. A profiler is called outside the set-up and tear-down methods, but the workers
 * count down latches right before and after the timed loop, and this pool gets to see those latches.
 */
public class HotasmExecutor extends ThreadPoolExecutor {
    static volatile boolean inUse;
    private InfraControl watched;
    private int submitted;

    public HotasmExecutor(int threads, String prefix) {
        super(threads, threads, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
        AtomicInteger count = new AtomicInteger();
        setThreadFactory(task -> {
            Thread thread = new Thread(task, prefix + "-jmh-worker-" + count.incrementAndGet());
            thread.setDaemon(true);
            return thread;
        });
        inUse = true;
    }

    @Override
    protected void beforeExecute(Thread worker, Runnable task) {
        HotasmProbe.threads.add(HotasmProbe.self("thread-self"));
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Callable<T> task) {
        try {
            Field field = task.getClass().getDeclaredField("control");
            field.setAccessible(true);
            InfraControl control = (InfraControl) field.get(task);
            if (HotasmProbe.measured && control != watched) {
                // Without synchronised iterations the start precedes the set-up, and the result then corrects it.
                boolean exact = control.benchmarkParams.shouldSynchIterations();
                watch(control, exact ? "warmupDone" : "preSetup", HotasmProbe::begin);
                watch(control, exact ? "warmdownDone" : "preTearDown", HotasmProbe::end);
            }
            watched = control;
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException("hotasm does not know this version of JMH. Use 1.37.", error);
        }
        return super.newTaskFor(task);
    }

    /** The iteration's timer starts once all of its tasks are handed in, so waiting here makes it longer. */
    @Override
    public void execute(Runnable task) {
        super.execute(task);
        if (++submitted % getCorePoolSize() != 0 || !HotasmProbe.settling) return;
        CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
        if (jit == null) return;
        long compiled = -1;
        for (int step = 0, quiet = 0; step < 100 && quiet < 8; step++) {
            LockSupport.parkNanos(50_000_000);
            long before = compiled;
            compiled = jit.getTotalCompilationTime();
            quiet = compiled == before ? quiet + 1 : 0;
        }
    }

    /** Has the last worker that reaches a latch run an action before the latch opens. */
    private static void watch(InfraControl control, String name, Runnable action) throws ReflectiveOperationException {
        Field field = InfraControl.class.getField(name);
        field.setAccessible(true);
        AtomicInteger missing = new AtomicInteger((int) ((CountDownLatch) field.get(control)).getCount());
        field.set(control, new CountDownLatch(missing.get()) {
            @Override
            public void countDown() {
                if (missing.decrementAndGet() == 0) action.run();
                super.countDown();
            }
        });
    }
}
