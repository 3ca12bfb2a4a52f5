package java.lang;

import fuelgauge.runtime.ArrayOperations;
import fuelgauge.runtime.Host;
import fuelgauge.runtime.Memory;
import fuelgauge.runtime.Scheduler;
import fuelgauge.runtime.Wasi;
import java.io.BufferedInputStream;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import jdk.internal.misc.VM;

/** Sets up what HotSpot's own start would: the properties and the standard streams. */
public final class Boot {
    private Boot() {}

    public static void start() {
        SystemPatch.start();
    }
}

final class SystemPatch {
    private static final String PROPERTIES = "file.encoding=UTF-8 file.separator=/ java.class.path= "
            + "java.home=/dev/module/java java.io.tmpdir=/ java.specification.version=25 java.version=25.0.2 "
            + "java.vm.name=fuelgauge line.separator=\n native.encoding=UTF-8 os.arch=wasm32 os.name=Linux os.version=0 "
            + "path.separator=: stderr.encoding=UTF-8 stdin.encoding=UTF-8 stdout.encoding=UTF-8 sun.jnu.encoding=UTF-8 "
            + "sun.nio.fs.chdirAllowed=true user.country=US user.dir=/ user.home=/ user.language=en user.name=user "
            + "user.timezone=UTC ";

    /** These are not final here, so that the compiler does not take them for constants. */
    public static InputStream in;
    public static PrintStream out;
    public static PrintStream err;
    private static Properties props;
    private static String lineSeparator;

    private static native void setJavaLangAccess();

    private static native PrintStream newPrintStream(OutputStream stream, String encoding);

    static void start() {
        setJavaLangAccess();
        Map<String, String> properties = new HashMap<>();
        for (int start = 0; start < PROPERTIES.length(); start = PROPERTIES.indexOf(' ', start) + 1) {
            int sign = PROPERTIES.indexOf('=', start);
            properties.put(PROPERTIES.substring(start, sign),
                    PROPERTIES.substring(sign + 1, PROPERTIES.indexOf(' ', start)));
        }
        properties.put("java.class.version", "69.0");
        // The generators that are seeded from the clock then follow the run's seed instead.
        properties.put("java.util.secureRandomSeed", "true");
        VM.saveProperties(properties);
        props = new Properties();
        props.putAll(properties);
        lineSeparator = "\n";
        in = new BufferedInputStream(new FileInputStream(FileDescriptor.in));
        out = newPrintStream(new FileOutputStream(FileDescriptor.out), "UTF-8");
        err = newPrintStream(new FileOutputStream(FileDescriptor.err), "UTF-8");
    }

    static void setIn0(InputStream stream) {
        in = stream;
    }

    static void setOut0(PrintStream stream) {
        out = stream;
    }

    static void setErr0(PrintStream stream) {
        err = stream;
    }

    static Console console() {
        return null;
    }

    static long currentTimeMillis() {
        return Host.nanos(Host.WALL_CLOCK) / 1_000_000;
    }

    static long nanoTime() {
        return Host.nanos(Host.STEADY_CLOCK);
    }

    static void arraycopy(Object source, int from, Object target, int to, int count) {
        ArrayOperations.copy(source, from, target, to, count);
    }

    /** An object never moves, so its address can stand for it. The product spreads the bits, and keeps null at 0. */
    static int identityHashCode(Object object) {
        return Memory.address(object) * 0x9e3779b9 >>> 1;
    }

    static Map<String, String> getenv() {
        return Host.environment();
    }

    static String getenv(String name) {
        return Host.environment().get(name);
    }
}

final class RuntimePatch {
    int availableProcessors() {
        return 1;
    }

    long totalMemory() {
        return Host.heapSize();
    }

    long freeMemory() {
        return Host.heapSize() - Host.heapInUse();
    }

    /** The figures must not depend on the limit, so a program is not told it. */
    long maxMemory() {
        return Integer.MAX_VALUE;
    }

    void gc() {
        Host.collect();
    }

    void exit(int status) {
        Scheduler.exit(status & 0xff);
    }

    void halt(int status) {
        Wasi.procExit(status & 0xff);
    }

    void addShutdownHook(Thread hook) {
        Scheduler.shutdownHooks().add(hook);
    }

    boolean removeShutdownHook(Thread hook) {
        return Scheduler.shutdownHooks().remove(hook);
    }
}
