package fuelgauge.runtime;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Stack traces. An exception keeps only the sites of its frames. The compiler's sites.rs describes their table. */
public final class Traces {
    /** HotSpot keeps as many. */
    private static final int MOST_FRAMES = 1024;
    private static final int OF_PROGRAM = 1 << 19;
    private static final int RECORD = 12;
    private static final int LONGEST_TEXT = 1024;

    /** The frame below which those of another thread lie. */
    static int bottom;

    private Traces() {}

    public static int[] capture() {
        int top = Memory.frame();
        int count = 0;
        for (int frame = top; frame != bottom && count < MOST_FRAMES; frame = Stack.caller(frame)) {
            count++;
        }
        int[] sites = new int[count];
        for (int index = 0, frame = top; index < count; index++, frame = Stack.caller(frame)) {
            sites[index] = Stack.site(frame);
        }
        return sites;
    }

    /** The frames that made the exception itself are left out. */
    public static StackTraceElement[] describe(int[] sites, Class<?> exception) {
        List<StackTraceElement> elements = new ArrayList<>();
        int library = Descriptors.open("/dev/module/java/library.sites", Descriptors.READ);
        int program = Descriptors.open("/dev/module/java/program.sites", Descriptors.READ);
        for (int first : sites) {
            int table = first < OF_PROGRAM ? library : program;
            for (int site = first; site != 0 && table >= 0; ) {
                int texts = Memory.getInt(Memory.address(read(table, 0, 4)) + Memory.ELEMENTS);
                int record = Memory.address(read(table, RECORD * (site % OF_PROGRAM), RECORD)) + Memory.ELEMENTS;
                int text = texts + Memory.getInt(record);
                int line = Memory.getInt(record + 4);
                site = Memory.getInt(record + 8);
                String all = new String(read(table, text, LONGEST_TEXT), StandardCharsets.UTF_8) + "\n";
                String[] names = all.substring(0, all.indexOf('\n')).split("\t", -1);
                if (names.length == 3 && !(elements.isEmpty() && makes(names[0], names[1], exception))) {
                    elements.add(element(names[0], names[1], names[2], line));
                }
            }
        }
        Wasi.fdClose(library);
        Wasi.fdClose(program);
        return elements.toArray(new StackTraceElement[0]);
    }

    private static byte[] read(int table, int position, int count) {
        byte[] bytes = new byte[count];
        Descriptors.seek(table, position, Descriptors.FROM_START);
        Descriptors.read(table, bytes, 0, count);
        return bytes;
    }

    private static boolean makes(String type, String method, Class<?> exception) {
        for (; exception != null; exception = exception.getSuperclass()) {
            if (exception.getName().equals(type)) {
                return method.equals("<init>") || method.equals("fillInStackTrace");
            }
        }
        return false;
    }

    private static StackTraceElement element(String type, String method, String file, int line) {
        boolean isOfJdk = type.startsWith("java.") || type.startsWith("jdk.") || type.startsWith("sun.");
        return new StackTraceElement(null, isOfJdk ? "java.base" : null, null, type, method,
                file.isEmpty() ? null : file, line == 0 ? -1 : line);
    }
}
