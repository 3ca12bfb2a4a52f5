package java.lang;

import fuelgauge.runtime.Replacement;
import fuelgauge.runtime.Scheduler;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A thread that takes its turns by the runtime's Scheduler. */
@Replacement
public class ThreadPatch implements Runnable {
    private static ThreadPatch current = new ThreadPatch();
    private static int numbered;
    private static long lastId;
    private static Thread.UncaughtExceptionHandler defaultHandler;

    /** The library reaches these by their names. */
    ThreadLocal.ThreadLocalMap threadLocals;
    ThreadLocal.ThreadLocalMap inheritableThreadLocals;
    Object parkBlocker;
    long threadLocalRandomSeed;
    int threadLocalRandomProbe;
    int threadLocalRandomSecondarySeed;

    private final Runnable task;
    private final long id;
    private String name;
    private int priority = Thread.NORM_PRIORITY;
    private Thread.State state = Thread.State.NEW;
    private Thread.UncaughtExceptionHandler handler;
    private boolean isDaemon;
    private boolean isInterrupted;
    private boolean mayGoOn;

    ThreadPatch() {
        this(null, null, current == null ? "main" : nextName(), 0);
    }

    ThreadPatch(Runnable task) {
        this(null, task, nextName(), 0);
    }

    ThreadPatch(String name) {
        this(null, null, name, 0);
    }

    ThreadPatch(Runnable task, String name) {
        this(null, task, name, 0);
    }

    ThreadPatch(ThreadGroup group, Runnable task) {
        this(group, task, nextName(), 0);
    }

    ThreadPatch(ThreadGroup group, Runnable task, String name) {
        this(group, task, name, 0);
    }

    ThreadPatch(ThreadGroup group, Runnable task, String name, long stackSize) {
        this.task = task;
        this.name = java.util.Objects.requireNonNull(name, "'name' is null");
        id = current == null ? 3 : 20 + ++lastId;
        if (current == null) {
            state = Thread.State.RUNNABLE;
            return;
        }
        isDaemon = current.isDaemon;
        priority = current.priority;
        if (current.inheritableThreadLocals != null) {
            inheritableThreadLocals = ThreadLocal.createInheritedMap(current.inheritableThreadLocals);
        }
    }

    private static String nextName() {
        return "Thread-" + numbered++;
    }

    static ThreadPatch currentThread() {
        return current;
    }

    static ThreadPatch currentCarrierThread() {
        return current;
    }

    @Override
    public void run() {
        if (task != null) {
            task.run();
        }
    }

    void start() {
        if (state != Thread.State.NEW) {
            throw new IllegalThreadStateException();
        }
        state = Thread.State.RUNNABLE;
        Scheduler.start(new Scheduler.Turn(this::takeTurn, isDaemon));
    }

    private void takeTurn() {
        ThreadPatch below = current;
        current = this;
        try {
            run();
        } catch (Throwable uncaught) {
            Scheduler.reportUncaught((Thread) (Object) this, uncaught);
        }
        state = Thread.State.TERMINATED;
        current = below;
        Scheduler.wake(this);
    }

    final void join() throws InterruptedException {
        join(0);
    }

    final void join(long millis) throws InterruptedException {
        long nanos = millis == 0 ? Scheduler.FOREVER : nanos(millis);
        Scheduler.await(() -> state != Thread.State.RUNNABLE || current.isInterrupted, nanos);
        if (state == Thread.State.RUNNABLE && interrupted()) {
            throw new InterruptedException();
        }
    }

    private static long nanos(long millis) {
        if (millis < 0) {
            throw new IllegalArgumentException("timeout value is negative");
        }
        return TimeUnit.MILLISECONDS.toNanos(millis);
    }

    static void sleep(long millis) throws InterruptedException {
        sleep(millis, 0);
    }

    static void sleep(Duration duration) throws InterruptedException {
        sleep(Math.max(duration.toMillis(), 0), duration.toNanosPart() % 1_000_000);
    }

    static void sleep(long millis, int nanos) throws InterruptedException {
        if (!current.isInterrupted) {
            Scheduler.sleep(Math.min(nanos(millis), Long.MAX_VALUE / 4) + nanos);
        }
        if (interrupted()) {
            throw new InterruptedException("sleep interrupted");
        }
    }

    static void yieldPatch() {
        Scheduler.giveWay();
    }

    static void onSpinWait() {
        Scheduler.giveWay();
    }

    public static void park(long nanos) {
        ThreadPatch own = current;
        Scheduler.await(() -> own.mayGoOn || own.isInterrupted, nanos);
        own.mayGoOn = false;
    }

    public final void unpark() {
        mayGoOn = true;
    }

    /** A program may loop on this until the thread has ended. */
    final boolean isAlive() {
        boolean isAlive = state == Thread.State.RUNNABLE;
        if (isAlive && this != current) {
            Scheduler.giveWay();
        }
        return isAlive;
    }

    void interrupt() {
        isInterrupted = true;
    }

    boolean isInterrupted() {
        return isInterrupted;
    }

    static boolean interrupted() {
        boolean was = current.isInterrupted;
        current.isInterrupted = false;
        return was;
    }

    Thread.State getState() {
        return state;
    }

    final String getName() {
        return name;
    }

    final void setName(String newName) {
        name = newName;
    }

    final boolean isDaemon() {
        return isDaemon;
    }

    final void setDaemon(boolean on) {
        isDaemon = on;
    }

    final int getPriority() {
        return priority;
    }

    final void setPriority(int newPriority) {
        if (newPriority < Thread.MIN_PRIORITY || newPriority > Thread.MAX_PRIORITY) {
            throw new IllegalArgumentException();
        }
        priority = newPriority;
    }

    final long threadId() {
        return id;
    }

    long getId() {
        return id;
    }

    final boolean isVirtual() {
        return false;
    }

    final ThreadGroup getThreadGroup() {
        return null;
    }

    ClassLoader getContextClassLoader() {
        return null;
    }

    StackTraceElement[] getStackTrace() {
        return this == current ? new Throwable().getStackTrace() : new StackTraceElement[0];
    }

    Thread.UncaughtExceptionHandler getUncaughtExceptionHandler() {
        return handler == null ? defaultHandler : handler;
    }

    void setUncaughtExceptionHandler(Thread.UncaughtExceptionHandler newHandler) {
        handler = newHandler;
    }

    static void setDefaultUncaughtExceptionHandler(Thread.UncaughtExceptionHandler newHandler) {
        defaultHandler = newHandler;
    }

    ThreadLocal.ThreadLocalMap threadLocals() {
        return threadLocals;
    }

    void setThreadLocals(ThreadLocal.ThreadLocalMap map) {
        threadLocals = map;
    }

    ThreadLocal.ThreadLocalMap inheritableThreadLocals() {
        return inheritableThreadLocals;
    }

    void setInheritableThreadLocals(ThreadLocal.ThreadLocalMap map) {
        inheritableThreadLocals = map;
    }

    @Override
    public String toString() {
        return "Thread[#" + id + "," + name + "," + priority + "," + (state == Thread.State.TERMINATED ? "" : "main")
                + "]";
    }
}
