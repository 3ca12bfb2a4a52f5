package fuelgauge.testing;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.BaseStream;

/** What the assertions of every framework come down to. A message is null, a string or a supplier of one. */
public final class Checks {
    private Checks() {}

    /** A failed assertion that knows what was expected and what came. */
    public static final class Mismatch extends AssertionError {
        private static final long serialVersionUID = 1;

        final String expected;
        final String got;

        Mismatch(String expected, String got, Object message) {
            super(text(message));
            this.expected = expected;
            this.got = got;
        }
    }

    /** Code that may throw anything. */
    public interface Action {
        void run() throws Throwable;
    }

    public static String text(Object message) {
        return message == null ? "" : String.valueOf(message instanceof Supplier<?> later ? later.get() : message);
    }

    public static String shown(Object value) {
        if (value instanceof CharSequence) {
            return "\"" + value + "\"";
        }
        if (value instanceof Character) {
            return "'" + value + "'";
        }
        String inBrackets = Arrays.deepToString(new Object[] {value});
        return inBrackets.substring(1, inBrackets.length() - 1);
    }

    /** The elements of an array, a collection, a stream, a map or an optional value. */
    public static List<Object> elements(Object whole) {
        List<Object> all = new ArrayList<>();
        switch (whole) {
            case null -> throw new Mismatch("some elements", "null", null);
            case Iterable<?> items -> items.forEach(all::add);
            case BaseStream<?, ?> stream -> stream.iterator().forEachRemaining(all::add);
            case Map<?, ?> map -> all.addAll(map.entrySet());
            case Optional<?> optional -> optional.ifPresent(all::add);
            default -> {
                for (int index = 0; index < Array.getLength(whole); index++) {
                    all.add(Array.get(whole, index));
                }
            }
        }
        return all;
    }

    public static void expect(boolean holds, String expected, Object got, Object message) {
        if (!holds) {
            throw new Mismatch(expected, shown(got), message);
        }
    }

    public static void equal(Object expected, Object got, Object message) {
        if (!Objects.equals(expected, got)) {
            boolean lookAlike = shown(expected).equals(shown(got)) && expected != null && got != null;
            throw new Mismatch(lookAlike ? withClass(expected) : shown(expected),
                    lookAlike ? withClass(got) : shown(got), message);
        }
    }

    private static String withClass(Object value) {
        return shown(value) + " (" + value.getClass().getSimpleName() + ")";
    }

    public static void unequal(Object unwanted, Object got, Object message) {
        if (Objects.equals(unwanted, got)) {
            throw new Mismatch("anything but " + shown(unwanted), shown(got), message);
        }
    }

    public static boolean isNear(double expected, double got, double delta) {
        return Double.compare(expected, got) == 0 || Math.abs(expected - got) <= delta;
    }

    public static void near(double expected, double got, double delta, Object message) {
        if (!isNear(expected, got, delta)) {
            throw new Mismatch(expected + " within " + delta, shown(got), message);
        }
    }

    public static void equalArrays(Object expected, Object got, Object message) {
        if (!Objects.deepEquals(expected, got)) {
            throw new Mismatch(shown(expected), shown(got), message);
        }
    }

    public static void nearArrays(Object expected, Object got, double delta, Object message) {
        List<Object> wanted = elements(expected);
        List<Object> given = elements(got);
        boolean holds = wanted.size() == given.size();
        for (int index = 0; holds && index < wanted.size(); index++) {
            holds = isNear(
                    ((Number) wanted.get(index)).doubleValue(), ((Number) given.get(index)).doubleValue(), delta);
        }
        expect(holds, shown(expected) + " within " + delta, got, message);
    }

    /** Null if nothing is thrown. */
    public static Throwable thrownBy(Action action) {
        try {
            action.run();
            return null;
        } catch (Throwable thrown) {
            return Harness.cause(thrown);
        }
    }

    public static <T extends Throwable> T throwsA(Class<T> type, Action action, Object message) {
        Throwable thrown = thrownBy(action);
        if (!type.isInstance(thrown)) {
            throw new Mismatch(type.getSimpleName(), thrown == null ? "no exception" : thrown.toString(), message);
        }
        return type.cast(thrown);
    }

    /** Lets a checked exception through, as the frameworks do. */
    @SuppressWarnings("unchecked")
    public static <T extends Throwable> void run(Action action) throws T {
        Throwable thrown = thrownBy(action);
        if (thrown != null) {
            throw (T) thrown;
        }
    }

    /** The clock is the sandbox's, so this is the same on every machine. */
    public static void within(long nanoseconds, Action action, Object message) {
        long start = System.nanoTime();
        Checks.<RuntimeException>run(action);
        long taken = System.nanoTime() - start;
        if (taken > nanoseconds) {
            throw new Mismatch("at most " + nanoseconds / 1_000_000 + " ms", taken / 1_000_000 + " ms", message);
        }
    }
}
