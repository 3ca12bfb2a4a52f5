// The commonest matchers of Hamcrest, which JUnit 4 comes with.

package org.hamcrest;

import static fuelgauge.testing.Checks.elements;
import static fuelgauge.testing.Checks.shown;

import fuelgauge.testing.Checks;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Predicate;

public record Matcher<T>(String description, Predicate<Object> test) {}

public class MatcherAssert {
    protected MatcherAssert() {}

    public static void assertThat(Object got, Matcher<?> matcher) { assertThat(null, got, matcher); }

    public static void assertThat(String message, Object got, Matcher<?> matcher) {
        Checks.expect(matcher.test().test(got), matcher.description(), got, message);
    }
}

public class CoreMatchers {
    protected CoreMatchers() {}

    public static <T> Matcher<T> equalTo(T wanted) {
        return new Matcher<>(shown(wanted), it -> Objects.deepEquals(it, wanted));
    }

    public static <T> Matcher<T> is(T wanted) { return equalTo(wanted); }
    public static <T> Matcher<T> is(Matcher<T> matcher) { return matcher; }
    public static <T> Matcher<T> not(T unwanted) { return not(equalTo(unwanted)); }
    public static <T> Matcher<T> not(Matcher<T> it) {
        return new Matcher<>("not " + it.description(), it.test().negate());
    }
    public static Matcher<Object> nullValue() { return new Matcher<>("null", Objects::isNull); }
    public static Matcher<Object> notNullValue() { return not(nullValue()); }
    public static Matcher<Object> instanceOf(Class<?> type) {
        return new Matcher<>("a " + type.getName(), type::isInstance);
    }
    public static Matcher<Object> hasItem(Object item) { return hasItems(item); }

    public static Matcher<Object> hasItems(Object... items) {
        return new Matcher<>("elements with " + shown(items), it -> elements(it).containsAll(Arrays.asList(items)));
    }

    public static Matcher<String> containsString(String part) {
        return new Matcher<>("a text with " + shown(part), it -> it instanceof String text && text.contains(part));
    }

    public static Matcher<String> startsWith(String part) {
        return new Matcher<>(
                "a text that starts with " + shown(part), it -> it instanceof String text && text.startsWith(part));
    }
}

public class Matchers extends CoreMatchers {
    protected Matchers() {}

    public static Matcher<Object> hasSize(int size) {
        return new Matcher<>(size + " elements", it -> elements(it).size() == size);
    }
    public static Matcher<Object> empty() { return hasSize(0); }

    public static Matcher<Object> contains(Object... items) {
        return new Matcher<>(shown(items), it -> elements(it).equals(Arrays.asList(items)));
    }

    public static Matcher<Double> closeTo(double wanted, double delta) {
        return new Matcher<>(wanted + " within " + delta, it -> Checks.isNear(wanted, (Double) it, delta));
    }

    public static Matcher<Number> greaterThan(double least) {
        return new Matcher<>("more than " + least, it -> ((Number) it).doubleValue() > least);
    }

    public static Matcher<Number> lessThan(double most) {
        return new Matcher<>("less than " + most, it -> ((Number) it).doubleValue() < most);
    }
}
