import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.ReentrantLock;

/** Threads whose result does not depend on their order, and the concurrent collections. */
public class Threads {
    static int guarded;

    @SuppressWarnings("serial")
    static class Sum extends RecursiveTask<Long> {
        final int from;
        final int to;

        Sum(int from, int to) {
            this.from = from;
            this.to = to;
        }

        @Override
        protected Long compute() {
            if (to - from == 1) {
                return (long) from;
            }
            ForkJoinTask<Long> lower = new Sum(from, (from + to) / 2).fork();
            return new Sum((from + to) / 2, to).compute() + lower.join();
        }
    }

    static void show(Object... values) {
        System.out.println(Arrays.toString(values));
    }

    public static void main(String[] arguments) throws Exception {
        AtomicLong total = new AtomicLong();
        LongAdder added = new LongAdder();
        AtomicIntegerArray slots = new AtomicIntegerArray(3);
        AtomicReference<String> word = new AtomicReference<>("");
        ConcurrentMap<Integer, Integer> counts = new ConcurrentHashMap<>();
        ConcurrentSkipListSet<Integer> sorted = new ConcurrentSkipListSet<>();
        ThreadLocal<int[]> own = ThreadLocal.withInitial(() -> new int[1]);
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch done = new CountDownLatch(4);
        List<Thread> threads = new ArrayList<>();
        for (int number = 0; number < 4; number++) {
            threads.add(new Thread(() -> {
                for (int turn = 0; turn < 100; turn++) {
                    total.addAndGet(++own.get()[0]);
                    added.increment();
                    slots.incrementAndGet(turn % 3);
                    counts.merge(turn % 20, 1, Integer::sum);
                    sorted.add(turn / 25);
                    lock.lock();
                    guarded++;
                    lock.unlock();
                }
                word.updateAndGet(text -> text + "x");
                done.countDown();
            }));
        }
        threads.forEach(Thread::start);
        done.await();
        for (Thread thread : threads) {
            thread.join();
        }
        show(total, added, slots, word, counts, sorted, guarded, own.get()[0], threads.get(1).getName(),
                threads.get(1).getState());

        BlockingQueue<Integer> queue = new LinkedBlockingQueue<>();
        new Thread(() -> List.of(1, 2).forEach(queue::add)).start();
        show(queue.take(), queue.take(), queue.poll(1, TimeUnit.MILLISECONDS),
                new ConcurrentLinkedQueue<>(List.of(1, 2)).poll());
        try (ExecutorService pool = Executors.newFixedThreadPool(2)) {
            Future<Integer> first = pool.submit(() -> 6 * 7);
            show(first.get(), pool.invokeAll(List.<Callable<Integer>>of(() -> 1, () -> 2)).get(1).get(),
                    pool.submit(() -> 3).get());
        }
        try (ExecutorService single = Executors.newSingleThreadExecutor()) {
            single.execute(() -> show("single"));
        }
        show(CompletableFuture.supplyAsync(() -> 20).thenApply(it -> it + 1).join(),
                new ForkJoinPool().invoke(new Sum(0, 100)));
        show(ThreadLocalRandom.current().nextInt(1), new CopyOnWriteArrayList<>(List.of(1)),
                new AtomicBoolean().compareAndSet(false, true));
        Thread failing = new Thread(() -> { throw new IllegalStateException("in a thread"); });
        failing.setUncaughtExceptionHandler((thread, exception) -> show(exception));
        failing.start();
        failing.join();
        new Thread(null, () -> show("after main", Thread.currentThread().getName()), "large", 1 << 26).start();
    }
}
