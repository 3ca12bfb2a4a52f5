// The usual annotations and assertions of JUnit 4.

package org.junit;

import static fuelgauge.testing.Checks.equal;
import static fuelgauge.testing.Checks.equalArrays;
import static fuelgauge.testing.Checks.expect;
import static fuelgauge.testing.Checks.near;
import static fuelgauge.testing.Checks.nearArrays;
import static fuelgauge.testing.Checks.throwsA;
import static fuelgauge.testing.Checks.unequal;

import fuelgauge.testing.Checks;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.hamcrest.Matcher;
import org.hamcrest.MatcherAssert;

@Retention(RetentionPolicy.RUNTIME)
public @interface Test {
    Class<? extends Throwable> expected() default None.class;
    long timeout() default 0;

    final class None extends Throwable {
        private static final long serialVersionUID = 1;
    }
}

@Retention(RetentionPolicy.RUNTIME)
public @interface Before {}

@Retention(RetentionPolicy.RUNTIME)
public @interface After {}

@Retention(RetentionPolicy.RUNTIME)
public @interface BeforeClass {}

@Retention(RetentionPolicy.RUNTIME)
public @interface AfterClass {}

public @interface Ignore { String value() default ""; }

public class Assert {
    protected Assert() {}

    public static void assertTrue(boolean got) { equal(true, got, null); }
    public static void assertTrue(String message, boolean got) { equal(true, got, message); }
    public static void assertFalse(boolean got) { equal(false, got, null); }
    public static void assertFalse(String message, boolean got) { equal(false, got, message); }
    public static void assertNull(Object got) { equal(null, got, null); }
    public static void assertNull(String message, Object got) { equal(null, got, message); }
    public static void assertNotNull(Object got) { unequal(null, got, null); }
    public static void assertNotNull(String message, Object got) { unequal(null, got, message); }
    public static void assertSame(Object expected, Object got) {
        expect(expected == got, "the same object", got, null);
    }
    public static void assertSame(String message, Object expected, Object got) {
        expect(expected == got, "the same object", got, message);
    }
    public static void assertNotSame(Object expected, Object got) {
        expect(expected != got, "another object", got, null);
    }
    public static void assertNotSame(String message, Object expected, Object got) {
        expect(expected != got, "another object", got, message);
    }
    public static void assertEquals(Object expected, Object got) { equal(expected, got, null); }
    public static void assertEquals(String message, Object expected, Object got) { equal(expected, got, message); }
    public static void assertEquals(long expected, long got) { equal(expected, got, null); }
    public static void assertEquals(String message, long expected, long got) { equal(expected, got, message); }
    public static void assertEquals(double expected, double got, double delta) { near(expected, got, delta, null); }
    public static void assertEquals(String message, double expected, double got, double delta) {
        near(expected, got, delta, message);
    }
    public static void assertNotEquals(Object expected, Object got) { unequal(expected, got, null); }
    public static void assertNotEquals(String message, Object expected, Object got) { unequal(expected, got, message); }
    public static void assertNotEquals(long expected, long got) { unequal(expected, got, null); }
    public static void assertNotEquals(String message, long expected, long got) { unequal(expected, got, message); }
    public static void assertArrayEquals(Object expected, Object got) { equalArrays(expected, got, null); }
    public static void assertArrayEquals(String message, Object expected, Object got) {
        equalArrays(expected, got, message);
    }
    public static void assertArrayEquals(double[] expected, double[] got, double delta) {
        nearArrays(expected, got, delta, null);
    }
    public static void assertArrayEquals(String message, double[] expected, double[] got, double delta) {
        nearArrays(expected, got, delta, message);
    }
    public static void assertArrayEquals(float[] expected, float[] got, float delta) {
        nearArrays(expected, got, delta, null);
    }
    public static void assertArrayEquals(String message, float[] expected, float[] got, float delta) {
        nearArrays(expected, got, delta, message);
    }
    public static <T extends Throwable> T assertThrows(Class<T> type, Checks.Action action) {
        return throwsA(type, action, null);
    }
    public static <T extends Throwable> T assertThrows(String message, Class<T> type, Checks.Action action) {
        return throwsA(type, action, message);
    }
    public static void fail() { throw new AssertionError(Checks.text(null)); }
    public static void fail(String message) { throw new AssertionError(Checks.text(message)); }
    public static void assertThat(Object got, Matcher<?> matcher) { MatcherAssert.assertThat(got, matcher); }
    public static void assertThat(String message, Object got, Matcher<?> matcher) {
        MatcherAssert.assertThat(message, got, matcher);
    }
}
