package java.lang;

/**
 * The buffer in which compiled code joins strings. Objects are turned into text first, so only one join uses it at a
 * time.
 */
final class Concatenation {
    private static final int CAPACITY = 256;

    private static StringBuilder buffer = new StringBuilder(CAPACITY);

    private Concatenation() {}

    static StringBuilder begin() {
        buffer.count = 0;
        return buffer;
    }

    static String finish(StringBuilder filled) {
        if (filled.value.length != CAPACITY) {
            // It has grown or has widened its characters, and would make later joins slower.
            buffer = new StringBuilder(CAPACITY);
        }
        return filled.length() == 0 ? new String() : filled.toString();
    }
}
