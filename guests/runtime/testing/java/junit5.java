// The usual annotations and assertions of JUnit 5.

package org.junit.jupiter.api;

import static fuelgauge.testing.Checks.equal;
import static fuelgauge.testing.Checks.equalArrays;
import static fuelgauge.testing.Checks.expect;
import static fuelgauge.testing.Checks.near;
import static fuelgauge.testing.Checks.nearArrays;
import static fuelgauge.testing.Checks.throwsA;
import static fuelgauge.testing.Checks.unequal;

import fuelgauge.testing.Checks;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.function.ThrowingSupplier;

@Retention(RetentionPolicy.RUNTIME)
public @interface BeforeEach {}

@Retention(RetentionPolicy.RUNTIME)
public @interface AfterEach {}

@Retention(RetentionPolicy.RUNTIME)
public @interface BeforeAll {}

@Retention(RetentionPolicy.RUNTIME)
public @interface AfterAll {}

@Retention(RetentionPolicy.RUNTIME)
public @interface RepeatedTest {
    int value();
    String name() default "";
}

@Retention(RetentionPolicy.RUNTIME)
public @interface Timeout {
    long value();
    TimeUnit unit() default TimeUnit.SECONDS;
}

// The rest are read from the source, or mean nothing where each test has a run of its own.

public @interface Test {}

public @interface Nested {}

public @interface Disabled { String value() default ""; }

public @interface DisplayName { String value(); }

public @interface Order { int value(); }

public @interface TestMethodOrder { Class<?> value(); }

public @interface Tags { Tag[] value(); }

@Repeatable(Tags.class)
public @interface Tag {
    String value();
}

public @interface TestInstance {
    Lifecycle value();

    enum Lifecycle { PER_CLASS, PER_METHOD }
}

public interface MethodOrderer {
    interface OrderAnnotation {}

    interface MethodName {}

    interface DisplayName {}
}

public class Assertions {
    protected Assertions() {}

    public static void assertTrue(boolean got) { equal(true, got, null); }
    public static void assertTrue(boolean got, String message) { equal(true, got, message); }
    public static void assertTrue(boolean got, Supplier<String> message) { equal(true, got, message); }
    public static void assertFalse(boolean got) { equal(false, got, null); }
    public static void assertFalse(boolean got, String message) { equal(false, got, message); }
    public static void assertFalse(boolean got, Supplier<String> message) { equal(false, got, message); }
    public static void assertNull(Object got) { equal(null, got, null); }
    public static void assertNull(Object got, String message) { equal(null, got, message); }
    public static void assertNull(Object got, Supplier<String> message) { equal(null, got, message); }
    public static void assertNotNull(Object got) { unequal(null, got, null); }
    public static void assertNotNull(Object got, String message) { unequal(null, got, message); }
    public static void assertNotNull(Object got, Supplier<String> message) { unequal(null, got, message); }
    public static void assertSame(Object expected, Object got) {
        expect(expected == got, "the same object", got, null);
    }
    public static void assertSame(Object expected, Object got, String message) {
        expect(expected == got, "the same object", got, message);
    }
    public static void assertSame(Object expected, Object got, Supplier<String> message) {
        expect(expected == got, "the same object", got, message);
    }
    public static void assertNotSame(Object expected, Object got) {
        expect(expected != got, "another object", got, null);
    }
    public static void assertNotSame(Object expected, Object got, String message) {
        expect(expected != got, "another object", got, message);
    }
    public static void assertNotSame(Object expected, Object got, Supplier<String> message) {
        expect(expected != got, "another object", got, message);
    }
    public static void assertEquals(Object expected, Object got) { equal(expected, got, null); }
    public static void assertEquals(Object expected, Object got, String message) { equal(expected, got, message); }
    public static void assertEquals(Object expected, Object got, Supplier<String> message) {
        equal(expected, got, message);
    }
    public static void assertEquals(long expected, long got) { equal(expected, got, null); }
    public static void assertEquals(long expected, long got, String message) { equal(expected, got, message); }
    public static void assertEquals(long expected, long got, Supplier<String> message) {
        equal(expected, got, message);
    }
    public static void assertEquals(double expected, double got, double delta) { near(expected, got, delta, null); }
    public static void assertEquals(double expected, double got, double delta, String message) {
        near(expected, got, delta, message);
    }
    public static void assertEquals(double expected, double got, double delta, Supplier<String> message) {
        near(expected, got, delta, message);
    }
    public static void assertNotEquals(Object expected, Object got) { unequal(expected, got, null); }
    public static void assertNotEquals(Object expected, Object got, String message) { unequal(expected, got, message); }
    public static void assertNotEquals(Object expected, Object got, Supplier<String> message) {
        unequal(expected, got, message);
    }
    public static void assertNotEquals(long expected, long got) { unequal(expected, got, null); }
    public static void assertNotEquals(long expected, long got, String message) { unequal(expected, got, message); }
    public static void assertNotEquals(long expected, long got, Supplier<String> message) {
        unequal(expected, got, message);
    }
    public static void assertArrayEquals(Object expected, Object got) { equalArrays(expected, got, null); }
    public static void assertArrayEquals(Object expected, Object got, String message) {
        equalArrays(expected, got, message);
    }
    public static void assertArrayEquals(Object expected, Object got, Supplier<String> message) {
        equalArrays(expected, got, message);
    }
    public static void assertArrayEquals(double[] expected, double[] got, double delta) {
        nearArrays(expected, got, delta, null);
    }
    public static void assertArrayEquals(double[] expected, double[] got, double delta, String message) {
        nearArrays(expected, got, delta, message);
    }
    public static void assertArrayEquals(double[] expected, double[] got, double delta, Supplier<String> message) {
        nearArrays(expected, got, delta, message);
    }
    public static void assertArrayEquals(float[] expected, float[] got, float delta) {
        nearArrays(expected, got, delta, null);
    }
    public static void assertArrayEquals(float[] expected, float[] got, float delta, String message) {
        nearArrays(expected, got, delta, message);
    }
    public static void assertArrayEquals(float[] expected, float[] got, float delta, Supplier<String> message) {
        nearArrays(expected, got, delta, message);
    }
    public static void assertEquals(double expected, double got) { equal(expected, got, null); }
    public static void assertEquals(double expected, double got, String message) { equal(expected, got, message); }
    public static void assertEquals(double expected, double got, Supplier<String> message) {
        equal(expected, got, message);
    }
    public static void assertEquals(char expected, char got) { equal(expected, got, null); }
    public static void assertEquals(char expected, char got, String message) { equal(expected, got, message); }
    public static void assertEquals(char expected, char got, Supplier<String> message) {
        equal(expected, got, message);
    }
    public static void assertEquals(long expected, Long got) { equal(expected, got, null); }
    public static void assertEquals(long expected, Long got, String message) { equal(expected, got, message); }
    public static void assertEquals(long expected, Long got, Supplier<String> message) {
        equal(expected, got, message);
    }
    public static void assertEquals(Long expected, long got) { equal(expected, got, null); }
    public static void assertEquals(Long expected, long got, String message) { equal(expected, got, message); }
    public static void assertEquals(Long expected, long got, Supplier<String> message) {
        equal(expected, got, message);
    }
    public static void assertEquals(Long expected, Long got) { equal(expected, got, null); }
    public static void assertEquals(Long expected, Long got, String message) { equal(expected, got, message); }
    public static void assertEquals(Long expected, Long got, Supplier<String> message) {
        equal(expected, got, message);
    }
    public static void assertEquals(int expected, Integer got) { equal(expected, got, null); }
    public static void assertEquals(int expected, Integer got, String message) { equal(expected, got, message); }
    public static void assertEquals(int expected, Integer got, Supplier<String> message) {
        equal(expected, got, message);
    }
    public static void assertEquals(Integer expected, int got) { equal(expected, got, null); }
    public static void assertEquals(Integer expected, int got, String message) { equal(expected, got, message); }
    public static void assertEquals(Integer expected, int got, Supplier<String> message) {
        equal(expected, got, message);
    }
    public static void assertEquals(Integer expected, Integer got) { equal(expected, got, null); }
    public static void assertEquals(Integer expected, Integer got, String message) { equal(expected, got, message); }
    public static void assertEquals(Integer expected, Integer got, Supplier<String> message) {
        equal(expected, got, message);
    }
    public static void assertEquals(int expected, int got) { equal(expected, got, null); }
    public static void assertEquals(int expected, int got, String message) { equal(expected, got, message); }
    public static void assertEquals(int expected, int got, Supplier<String> message) { equal(expected, got, message); }
    public static void assertEquals(double expected, Double got) { equal(expected, got, null); }
    public static void assertEquals(double expected, Double got, String message) { equal(expected, got, message); }
    public static void assertEquals(double expected, Double got, Supplier<String> message) {
        equal(expected, got, message);
    }
    public static void assertEquals(Double expected, double got) { equal(expected, got, null); }
    public static void assertEquals(Double expected, double got, String message) { equal(expected, got, message); }
    public static void assertEquals(Double expected, double got, Supplier<String> message) {
        equal(expected, got, message);
    }
    public static void assertEquals(Double expected, Double got) { equal(expected, got, null); }
    public static void assertEquals(Double expected, Double got, String message) { equal(expected, got, message); }
    public static void assertEquals(Double expected, Double got, Supplier<String> message) {
        equal(expected, got, message);
    }
    public static void assertEquals(char expected, Character got) { equal(expected, got, null); }
    public static void assertEquals(char expected, Character got, String message) { equal(expected, got, message); }
    public static void assertEquals(char expected, Character got, Supplier<String> message) {
        equal(expected, got, message);
    }
    public static void assertEquals(Character expected, char got) { equal(expected, got, null); }
    public static void assertEquals(Character expected, char got, String message) { equal(expected, got, message); }
    public static void assertEquals(Character expected, char got, Supplier<String> message) {
        equal(expected, got, message);
    }
    public static void assertEquals(Character expected, Character got) { equal(expected, got, null); }
    public static void assertEquals(Character expected, Character got, String message) {
        equal(expected, got, message);
    }
    public static void assertEquals(Character expected, Character got, Supplier<String> message) {
        equal(expected, got, message);
    }
    public static void assertNotEquals(double expected, double got) { unequal(expected, got, null); }
    public static void assertNotEquals(double expected, double got, String message) { unequal(expected, got, message); }
    public static void assertNotEquals(double expected, double got, Supplier<String> message) {
        unequal(expected, got, message);
    }
    public static void assertNotEquals(int expected, Integer got) { unequal(expected, got, null); }
    public static void assertNotEquals(int expected, Integer got, String message) { unequal(expected, got, message); }
    public static void assertNotEquals(int expected, Integer got, Supplier<String> message) {
        unequal(expected, got, message);
    }
    public static void assertNotEquals(int expected, int got) { unequal(expected, got, null); }
    public static void assertNotEquals(int expected, int got, String message) { unequal(expected, got, message); }
    public static void assertNotEquals(int expected, int got, Supplier<String> message) {
        unequal(expected, got, message);
    }
    public static void assertIterableEquals(Iterable<?> expected, Iterable<?> got) {
        equal(Checks.elements(expected), Checks.elements(got), null);
    }
    public static void assertIterableEquals(Iterable<?> expected, Iterable<?> got, String message) {
        equal(Checks.elements(expected), Checks.elements(got), message);
    }
    public static void assertIterableEquals(Iterable<?> expected, Iterable<?> got, Supplier<String> message) {
        equal(Checks.elements(expected), Checks.elements(got), message);
    }
    public static <T extends Throwable> T assertThrows(Class<T> type, Executable action) {
        return throwsA(type, action::execute, null);
    }
    public static <T extends Throwable> T assertThrows(Class<T> type, Executable action, String message) {
        return throwsA(type, action::execute, message);
    }
    public static <T extends Throwable> T assertThrows(Class<T> type, Executable action, Supplier<String> message) {
        return throwsA(type, action::execute, message);
    }
    public static void assertDoesNotThrow(Executable action) { Checks.<RuntimeException>run(action::execute); }
    public static void assertDoesNotThrow(Executable action, String message) {
        Checks.<RuntimeException>run(action::execute);
    }
    public static void assertDoesNotThrow(Executable action, Supplier<String> message) {
        Checks.<RuntimeException>run(action::execute);
    }
    public static <T> T assertDoesNotThrow(ThrowingSupplier<T> action) { return timed(Long.MAX_VALUE, action, null); }
    public static <T> T assertDoesNotThrow(ThrowingSupplier<T> action, String message) {
        return timed(Long.MAX_VALUE, action, message);
    }
    public static <T> T assertDoesNotThrow(ThrowingSupplier<T> action, Supplier<String> message) {
        return timed(Long.MAX_VALUE, action, message);
    }
    public static <T> T fail() { throw new AssertionError(Checks.text(null)); }
    public static <T> T fail(String message) { throw new AssertionError(Checks.text(message)); }
    public static <T> T fail(Supplier<String> message) { throw new AssertionError(Checks.text(message)); }
    public static void assertTimeout(Duration most, Executable action) {
        Checks.within(most.toNanos(), action::execute, null);
    }
    public static void assertTimeout(Duration most, Executable action, String message) {
        Checks.within(most.toNanos(), action::execute, message);
    }
    public static void assertTimeout(Duration most, Executable action, Supplier<String> message) {
        Checks.within(most.toNanos(), action::execute, message);
    }
    public static <T> T assertTimeout(Duration most, ThrowingSupplier<T> action) {
        return timed(most.toNanos(), action, null);
    }
    public static <T> T assertTimeout(Duration most, ThrowingSupplier<T> action, String message) {
        return timed(most.toNanos(), action, message);
    }
    public static <T> T assertTimeout(Duration most, ThrowingSupplier<T> action, Supplier<String> message) {
        return timed(most.toNanos(), action, message);
    }
    public static void assertTimeoutPreemptively(Duration most, Executable action) {
        Checks.within(most.toNanos(), action::execute, null);
    }
    public static void assertTimeoutPreemptively(Duration most, Executable action, String message) {
        Checks.within(most.toNanos(), action::execute, message);
    }
    public static void assertTimeoutPreemptively(Duration most, Executable action, Supplier<String> message) {
        Checks.within(most.toNanos(), action::execute, message);
    }
    public static <T> T assertTimeoutPreemptively(Duration most, ThrowingSupplier<T> action) {
        return timed(most.toNanos(), action, null);
    }
    public static <T> T assertTimeoutPreemptively(Duration most, ThrowingSupplier<T> action, String message) {
        return timed(most.toNanos(), action, message);
    }
    public static <T> T assertTimeoutPreemptively(Duration most, ThrowingSupplier<T> action, Supplier<String> message) {
        return timed(most.toNanos(), action, message);
    }

    public static <T extends Throwable> T assertThrowsExactly(Class<T> type, Executable action) {
        T thrown = assertThrows(type, action);
        equal(type.getName(), thrown.getClass().getName(), null);
        return thrown;
    }

    public static <T> T assertInstanceOf(Class<T> type, Object got) {
        expect(type.isInstance(got), "a " + type.getSimpleName(), got, null);
        return type.cast(got);
    }

    public static void assertAll(String heading, Executable... checks) { assertAll(checks); }

    public static void assertAll(Executable... checks) {
        for (Executable check : checks) {
            assertDoesNotThrow(check);
        }
    }

    private static <T> T timed(long nanoseconds, ThrowingSupplier<T> action, Object message) {
        List<T> result = new ArrayList<>();
        Checks.within(nanoseconds, () -> result.add(action.get()), message);
        return result.getFirst();
    }
}
