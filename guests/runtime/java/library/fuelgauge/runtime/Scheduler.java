package fuelgauge.runtime;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Threads take turns. One that has been started runs when another waits, on top of that one's stack and to its end.
 * So a thread cannot wait for one that lies below it, and the program then ends with a message.
 */
public final class Scheduler {
    public static final long FOREVER = -1;

    private static final List<Turn> STARTED = new ArrayList<>();
    /** What each thread that is in Object.wait waits on, until it is notified. */
    private static final List<Object[]> WAITS = new ArrayList<>();
    private static final List<Thread> HOOKS = new ArrayList<>();
    private static int depth;

    /** A thread that has not begun. */
    public record Turn(Runnable body, boolean isDaemon) {}

    private Scheduler() {}

    public static void start(Turn turn) {
        STARTED.add(turn);
    }

    /** A daemon often loops for ever, so it runs only if something cannot go on without it. */
    private static boolean runNext(boolean mayBeDaemon) {
        int next = 0;
        while (next < STARTED.size() && STARTED.get(next).isDaemon()) {
            next++;
        }
        if (next == STARTED.size() && (!mayBeDaemon || next == 0)) {
            return false;
        }
        Turn turn = STARTED.remove(next % STARTED.size());
        int bottom = Traces.bottom;
        Traces.bottom = Memory.frame();
        depth++;
        turn.body().run();
        depth--;
        Traces.bottom = bottom;
        return true;
    }

    public static void giveWay() {
        runNext(true);
    }

    /** Runs other threads until the condition holds, or else lets the time pass. Says whether it holds. */
    public static boolean await(BooleanSupplier isDone, long nanos) {
        while (!isDone.getAsBoolean()) {
            if (runNext(true)) {
                continue;
            }
            if (nanos == FOREVER) {
                throw Faults.end(depth == 0 ? "deadlock: no other thread is left that could end the wait"
                        : "threads wait for each other, which cannot work here, since each runs to its end once it has begun");
            }
            Host.sleep(nanos);
            return false;
        }
        return true;
    }

    /** Only the main thread gives way. Any other may hold a lock, which nothing here would honour. */
    public static void sleep(long nanos) {
        long start = Host.nanos(Host.STEADY_CLOCK);
        if (depth == 0) {
            finishAll();
        }
        Host.sleep(Math.max(0, nanos - (Host.nanos(Host.STEADY_CLOCK) - start)));
    }

    public static void waitOn(Object monitor, long nanos) throws InterruptedException {
        Object[] wait = {monitor};
        Thread own = Thread.currentThread();
        WAITS.add(wait);
        await(() -> wait[0] == null || own.isInterrupted(), nanos);
        WAITS.remove(wait);
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    /** Every waiter is woken, which Java allows even for notify. */
    public static void wake(Object monitor) {
        for (Object[] wait : WAITS) {
            if (wait[0] == monitor) {
                wait[0] = null;
            }
        }
    }

    static void finishAll() {
        boolean hasRun = !STARTED.isEmpty();
        while (hasRun) {
            hasRun = runNext(false);
        }
    }

    public static List<Thread> shutdownHooks() {
        return HOOKS;
    }

    public static void exit(int status) {
        STARTED.clear();
        while (!HOOKS.isEmpty()) {
            HOOKS.removeFirst().start();
            giveWay();
        }
        Wasi.procExit(status);
    }

    public static void reportUncaught(Thread thread, Throwable exception) {
        Thread.UncaughtExceptionHandler handler = thread.getUncaughtExceptionHandler();
        try {
            if (handler != null) {
                handler.uncaughtException(thread, exception);
            } else {
                printUncaught(thread, exception, System.err);
            }
        } catch (Throwable second) {
            printUncaught(thread, second, Launcher.standardError);
        }
    }

    static void printUncaught(Thread thread, Throwable exception, PrintStream stream) {
        stream.print("Exception in thread \"" + thread.getName() + "\" ");
        exception.printStackTrace(stream);
    }
}
