package fuelgauge;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Marks regions: stretches of a program that the report lists with their calls, time and heap. */
public final class Regions {
    private static final boolean IS_SANDBOXED = System.getProperty("java.vm.name").equals("fuelgauge");
    private static final Map<String, Deque<Long>> STARTED_AT = new HashMap<>();
    private static OutputStream device;

    private Regions() {}

    /** Starts the region of this name. */
    public static void begin(String name) {
        if (IS_SANDBOXED) {
            write("+ " + name);
        } else {
            STARTED_AT.computeIfAbsent(name, unused -> new ArrayDeque<>()).push(System.nanoTime());
        }
    }

    /** Ends it. */
    public static void end(String name) {
        if (IS_SANDBOXED) {
            write("- " + name);
            return;
        }
        Deque<Long> open = STARTED_AT.get(name);
        if (open != null && !open.isEmpty()) {
            long spent = System.nanoTime() - open.pop();
            // Natively each call is a record of its own, and only the outermost of nested ones has a time.
            write("1 " + (open.isEmpty() ? spent : 0) + " 0 " + name + "\0");
        }
    }

    private static void write(String mark) {
        try {
            if (device == null) {
                String path = IS_SANDBOXED ? "/dev/fuelgauge" : System.getenv("FUELGAUGE_REGIONS");
                device = path == null ? OutputStream.nullOutputStream() : new FileOutputStream(path, true);
            }
            device.write(mark.getBytes(StandardCharsets.UTF_8));
        } catch (IOException withoutDevice) {
            device = OutputStream.nullOutputStream();
        }
    }
}
