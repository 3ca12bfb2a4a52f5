package fuelgauge.runtime;

import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** What the sandbox gives a program besides files: its arguments, its clocks and its seed. */
public final class Host {
    public static final int WALL_CLOCK = 0;
    public static final int STEADY_CLOCK = 1;

    private Host() {}

    static String[] arguments() {
        Wasi.argsSizesGet(Memory.SCRATCH, Memory.SCRATCH + 4);
        return Memory.getInt(Memory.SCRATCH) <= 1 ? new String[0] : strings(true, 1);
    }

    public static Map<String, String> environment() {
        Wasi.environSizesGet(Memory.SCRATCH, Memory.SCRATCH + 4);
        Map<String, String> environment = new HashMap<>();
        for (String entry : strings(false, 0)) {
            environment.put(entry.substring(0, entry.indexOf('=')), entry.substring(entry.indexOf('=') + 1));
        }
        return Collections.unmodifiableMap(environment);
    }

    /** Their number and their size have been put in the scratch space. */
    private static String[] strings(boolean areArguments, int skipped) {
        int[] pointers = new int[Memory.getInt(Memory.SCRATCH)];
        byte[] bytes = new byte[Memory.getInt(Memory.SCRATCH + 4)];
        int start = Memory.address(bytes) + Memory.ELEMENTS;
        if (areArguments) {
            Wasi.argsGet(Memory.address(pointers) + Memory.ELEMENTS, start);
        } else {
            Wasi.environGet(Memory.address(pointers) + Memory.ELEMENTS, start);
        }
        String[] strings = new String[pointers.length - skipped];
        for (int index = skipped; index < pointers.length; index++) {
            int end = index + 1 < pointers.length ? pointers[index + 1] : start + bytes.length;
            int length = end - 1 - pointers[index];
            strings[index - skipped] = new String(bytes, pointers[index] - start, length, StandardCharsets.UTF_8);
        }
        return strings;
    }

    public static long nanos(int clock) {
        Wasi.clockTimeGet(clock, 1, Memory.SCRATCH);
        return Memory.getLong(Memory.SCRATCH);
    }

    static void sleep(long nanos) {
        int subscription = Memory.SCRATCH;
        Memory.fill(subscription, 0, 48);
        Memory.putInt(subscription + 16, STEADY_CLOCK);
        Memory.putLong(subscription + 24, nanos);
        Wasi.pollOneoff(subscription, subscription + 48, 1, subscription + 80);
    }

    /** It follows from the run's seed. */
    public static long random() {
        Wasi.randomGet(Memory.SCRATCH, 8);
        return Memory.getLong(Memory.SCRATCH);
    }

    public static long heapSize() {
        return Heap.end;
    }

    public static long heapInUse() {
        return (long) Heap.live + Heap.claimed - (Heap.limit - Heap.cursor);
    }

    public static void collect() {
        Heap.collect();
    }
}
