package java.util.concurrent;

import fuelgauge.runtime.Replacement;
import fuelgauge.runtime.Scheduler;
import java.util.List;

// A thread runs to its end once it has begun, so a pool's workers must end when they have nothing to do.

class ThreadPoolExecutorPatch {
    private BlockingQueue<Runnable> workQueue;
    private boolean allowCoreThreadTimeOut;

    private native void decrementWorkerCount();

    native boolean isStopped();

    private Runnable getTask() throws InterruptedException {
        // Otherwise the pool would replace each worker that ends. A queue of delayed tasks makes its taker wait.
        allowCoreThreadTimeOut = true;
        Thread.interrupted();
        if (!workQueue.isEmpty() && !isStopped()) {
            return workQueue.take();
        }
        decrementWorkerCount();
        return null;
    }
}

/** A task that is forked runs at once. */
abstract class ForkJoinTaskPatch {
    volatile int status;

    final native void doExec();

    final ForkJoinTaskPatch fork() {
        doExec();
        return this;
    }

    boolean tryUnfork() {
        return false;
    }

    private int awaitDone(boolean isInterruptible, long deadline) {
        Scheduler.await(() -> status < 0, deadline == 0 ? Scheduler.FOREVER
                : Math.max(0, deadline - System.nanoTime()));
        return status;
    }
}

@Replacement
class ForkJoinPoolPatch extends AbstractExecutorService {
    private static final ForkJoinPoolPatch COMMON = new ForkJoinPoolPatch();

    private final int parallelism;
    private int unfinished;
    private boolean isShutdown;

    ForkJoinPoolPatch() {
        this(1);
    }

    ForkJoinPoolPatch(int parallelism) {
        this.parallelism = parallelism;
    }

    static ForkJoinPoolPatch commonPool() {
        return COMMON;
    }

    static ForkJoinPoolPatch asyncCommonPool() {
        return COMMON;
    }

    static int getCommonPoolParallelism() {
        return 1;
    }

    static void managedBlock(ForkJoinPool.ManagedBlocker blocker) throws InterruptedException {
        boolean isDone = blocker.isReleasable();
        while (!isDone) {
            isDone = blocker.block() || blocker.isReleasable();
        }
    }

    static void helpAsyncBlocker(Executor executor, ForkJoinPool.ManagedBlocker blocker) {}

    int getParallelism() {
        return parallelism;
    }

    @Override
    public void execute(Runnable task) {
        Thread worker = new Thread(() -> {
            try {
                task.run();
            } finally {
                unfinished--;
            }
        }, "ForkJoinPool.commonPool-worker-1");
        unfinished++;
        worker.setDaemon(true);
        worker.start();
    }

    Object invoke(ForkJoinTask<?> task) {
        return task.invoke();
    }

    void execute(ForkJoinTask<?> task) {
        task.fork();
    }

    ForkJoinTask<?> submit(ForkJoinTask<?> task) {
        return task.fork();
    }

    @Override
    public <T> ForkJoinTask<T> submit(Callable<T> task) {
        return ForkJoinTask.adapt(task).fork();
    }

    @Override
    public ForkJoinTask<?> submit(Runnable task) {
        return ForkJoinTask.adapt(task).fork();
    }

    @Override
    public void shutdown() {
        isShutdown = true;
    }

    @Override
    public List<Runnable> shutdownNow() {
        shutdown();
        return List.of();
    }

    @Override
    public boolean isShutdown() {
        return isShutdown;
    }

    @Override
    public boolean isTerminated() {
        return isShutdown && unfinished == 0;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
        return Scheduler.await(() -> unfinished == 0, unit.toNanos(timeout));
    }
}
