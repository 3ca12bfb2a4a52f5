package fuelgauge.runtime;

import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The two ways in: once to prepare the library's snapshot, and then for each run of a program. */
public final class Launcher {
    /** The stream that System.err was at the start. */
    static PrintStream standardError;
    /** The address of the list of the program's literals. */
    private static int literals;
    private static Map<String, String> interned;

    private Launcher() {}

    static boolean isPreparing() {
        return Heap.programEnd == 0;
    }

    /** Initializes the library's classes, and writes all of memory to standard output. */
    static void prepare(int staticEnd) {
        if (standardError != null) {
            standardError.println("the program is in an extension of this module, which only fuelgauge can run");
            Wasi.procExit(1);
        }
        Heap.create(staticEnd);
        try {
            // Literals are there without anything having created a string.
            Types.ensureInitialized(String.class);
            Boot.start();
            standardError = System.err;
            initializeLibrary();
            CommonLibrary.fillCaches();
        } catch (Throwable failure) {
            failure.printStackTrace();
            Wasi.procExit(1);
        }
        Heap.collect();
        Memory.putInt(Memory.SCRATCH, 0);
        Memory.putInt(Memory.SCRATCH + 4, Memory.pages() << 16);
        Wasi.fdWrite(1, Memory.SCRATCH, 1, Memory.SCRATCH + 8);
    }

    private static void initializeLibrary() {
        // These take a seed, which must be the run's own.
        List<String> seeded = List.of("java.lang.Math$RandomNumberGeneratorHolder", "java.util.SplittableRandom",
                "java.lang.StrictMath$RandomNumberGeneratorHolder", "java.util.concurrent.ThreadLocalRandom");
        for (Class<?> type : Types.all()) {
            // Unicode's tables are seldom used, and would add to the memory of every program.
            boolean isPutOff = seeded.contains(type.getName()) || type.getName().startsWith("jdk.internal.icu.");
            if (Types.word(type, Types.STATE) == Types.WAITING && !isPutOff) {
                try {
                    Types.initialize(type);
                } catch (LinkageError failure) {
                    // A program that uses the class is told that it is not offered.
                    System.err.println(type.getName() + ": "
                            + (failure.getCause() == null ? failure : failure.getCause()));
                }
            }
        }
    }

    static void launch(int dataStart, int dataEnd, int programLiterals, int main) {
        Heap.adopt(dataStart, dataEnd);
        literals = programLiterals;
        int status = 0;
        try {
            Memory.call(main, Host.arguments());
        } catch (Throwable uncaught) {
            Scheduler.reportUncaught(Thread.currentThread(), uncaught);
            status = 1;
        }
        Scheduler.finishAll();
        Scheduler.exit(status);
    }

    /** This is String.intern. What was interned in the snapshot gives way to the program's literals. */
    public static String intern(String text) {
        if (interned == null) {
            interned = new HashMap<>();
        }
        for (; Memory.getInt(literals) != 0; literals += 4) {
            String literal = (String) Memory.object(Memory.getInt(literals));
            interned.put(literal, literal);
        }
        String known = interned.putIfAbsent(text, text);
        return known == null ? text : known;
    }
}
