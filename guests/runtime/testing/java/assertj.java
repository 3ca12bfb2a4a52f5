// The usual assertions of AssertJ. One class has them all, where AssertJ has one for each type of value.

package org.assertj.core.api;

import static fuelgauge.testing.Checks.elements;
import static fuelgauge.testing.Checks.shown;

import fuelgauge.testing.Checks;
import java.math.BigDecimal;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.BaseStream;
import org.assertj.core.data.Offset;

public class AssertionsForClassTypes extends Assertions {
    protected AssertionsForClassTypes() {}
}

public class Assertions {
    protected Assertions() {}

    public static <T> Subject<T, Object> assertThat(T got) { return new Subject<>(got); }
    public static <E> Subject<E[], E> assertThat(E[] got) { return new Subject<>(got); }
    public static <E> Subject<Iterable<E>, E> assertThat(Iterable<E> got) { return new Subject<>(got); }
    public static <E> Subject<List<Object>, E> assertThat(BaseStream<E, ?> got) { return new Subject<>(elements(got)); }
    public static Subject<Throwable, Object> assertThatCode(Checks.Action action) {
        return new Subject<>(Checks.thrownBy(action));
    }
    public static Throwable catchThrowable(Checks.Action action) { return Checks.thrownBy(action); }
    public static Expecting assertThatExceptionOfType(Class<? extends Throwable> type) { return new Expecting(type); }
    public static Expecting assertThatIllegalArgumentException() {
        return new Expecting(IllegalArgumentException.class);
    }
    public static Expecting assertThatIllegalStateException() { return new Expecting(IllegalStateException.class); }
    public static Expecting assertThatNullPointerException() { return new Expecting(NullPointerException.class); }
    public static <T extends Number> Offset<T> within(T value) { return new Offset<>(value); }
    public static <T extends Number> Offset<T> offset(T value) { return new Offset<>(value); }
    public static <T extends Number> Offset<T> withPrecision(T value) { return new Offset<>(value); }
    public static <K, V> Map.Entry<K, V> entry(K key, V value) { return new AbstractMap.SimpleEntry<>(key, value); }
    public static <T> T fail(String message) { throw new AssertionError(message); }

    public static Subject<Throwable, Object> assertThatThrownBy(Checks.Action action) {
        return new Expecting(Throwable.class).isThrownBy(action);
    }
}

public record Expecting(Class<? extends Throwable> type) {
    public Expecting as(String description, Object... values) { return this; }
    public Subject<Throwable, Object> isThrownBy(Checks.Action action) {
        return new Subject<>(Checks.throwsA(type, action, null));
    }
}

/** A value of the type {@code T}, whose elements, if it has any, are of the type {@code E}. */
public final class Subject<T, E> {
    private final T got;
    private String message;

    Subject(T got) { this.got = got; }

    private Subject<T, E> expect(boolean holds, String expected) {
        Checks.expect(holds, expected, got, message);
        return this;
    }

    public Subject<T, E> as(String description, Object... values) {
        message = values.length == 0 ? description : String.format(description, values);
        return this;
    }

    public Subject<T, E> describedAs(String description, Object... values) { return as(description, values); }
    public Subject<T, E> withFailMessage(String description, Object... values) { return as(description, values); }

    /** AssertJ's overloads widen a number to the type of the subject. */
    private static boolean isSame(Object got, Object wanted) {
        if (isPlainNumber(got) && isPlainNumber(wanted)) {
            Number left = (Number) got;
            Number right = (Number) wanted;
            return left.doubleValue() == right.doubleValue() && left.longValue() == right.longValue()
                    || got.equals(wanted);
        }
        return Objects.deepEquals(got, wanted);
    }

    private static boolean isPlainNumber(Object value) {
        return value instanceof Number && value.getClass().getName().startsWith("java.lang.");
    }

    public Subject<T, E> isEqualTo(Object wanted) { return expect(isSame(got, wanted), shown(wanted)); }
    public Subject<T, E> isEqualTo(Number wanted, Offset<?> offset) { return isCloseTo(wanted, offset); }
    public Subject<T, E> isNotEqualTo(Object unwanted) {
        return expect(!isSame(got, unwanted), "anything but " + shown(unwanted));
    }
    public Subject<T, E> isSameAs(Object wanted) { return expect(got == wanted, "the same object"); }
    public Subject<T, E> isNotSameAs(Object unwanted) { return expect(got != unwanted, "another object"); }
    public Subject<T, E> isNull() { return isEqualTo(null); }
    public Subject<T, E> isNotNull() { return isNotEqualTo(null); }
    public Subject<T, E> isTrue() { return isEqualTo(true); }
    public Subject<T, E> isFalse() { return isEqualTo(false); }
    public Subject<T, E> isIn(Object... all) { return expect(has(spread(all), got), "one of " + shown(all)); }
    public Subject<T, E> isIn(Iterable<?> all) { return isIn(elements(all).toArray()); }
    public Subject<T, E> isInstanceOf(Class<?> type) {
        return expect(type.isInstance(got), "a " + type.getSimpleName());
    }
    public Subject<T, E> isNotInstanceOf(Class<?> type) {
        return expect(!type.isInstance(got), "no " + type.getSimpleName());
    }
    public Subject<T, E> isAssignableTo(Class<?> type) {
        return expect(type.isAssignableFrom((Class<?>) got), "a " + type);
    }
    public Subject<T, E> isAssignableFrom(Class<?> type) {
        return expect(((Class<?>) got).isAssignableFrom(type), "above " + type);
    }
    public Subject<T, E> hasToString(String text) { return expect(String.valueOf(got).equals(text), shown(text)); }
    public Subject<T, E> matches(Predicate<? super T> test) {
        return expect(test.test(got), "a value that meets the condition");
    }

    public Subject<T, E> satisfies(Consumer<? super T> checks) {
        checks.accept(got);
        return this;
    }

    // Numbers, and whatever else has an order.

    @SuppressWarnings("unchecked")
    private int comparedWith(Object other) {
        isNotNull();
        if (got instanceof Number left && other instanceof Number right) {
            boolean isFinite = Double.isFinite(left.doubleValue()) && Double.isFinite(right.doubleValue());
            expect(!Double.isNaN(left.doubleValue()), "a number");
            return isFinite ? new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString()))
                            : Double.compare(left.doubleValue(), right.doubleValue());
        }
        return ((Comparable<Object>) got).compareTo(other);
    }

    public Subject<T, E> isEqualByComparingTo(Object wanted) {
        return expect(comparedWith(wanted) == 0, shown(wanted));
    }
    public Subject<T, E> isLessThan(Object most) { return expect(comparedWith(most) < 0, "less than " + most); }
    public Subject<T, E> isLessThanOrEqualTo(Object most) { return expect(comparedWith(most) <= 0, "at most " + most); }
    public Subject<T, E> isGreaterThan(Object least) { return expect(comparedWith(least) > 0, "more than " + least); }
    public Subject<T, E> isGreaterThanOrEqualTo(Object least) {
        return expect(comparedWith(least) >= 0, "at least " + least);
    }
    public Subject<T, E> isBetween(Object least, Object most) {
        return isGreaterThanOrEqualTo(least).isLessThanOrEqualTo(most);
    }
    public Subject<T, E> isZero() { return isEqualByComparingTo(0); }
    public Subject<T, E> isOne() { return isEqualByComparingTo(1); }
    public Subject<T, E> isPositive() { return isGreaterThan(0); }
    public Subject<T, E> isNegative() { return isLessThan(0); }

    public Subject<T, E> isCloseTo(Number wanted, Offset<?> offset) {
        isNotNull();
        Checks.near(wanted.doubleValue(), ((Number) got).doubleValue(), offset.value().doubleValue(), message);
        return this;
    }

    // Texts.

    private String text() { return isNotNull().got.toString(); }

    public Subject<T, E> isBlank() { return expect(got == null || text().isBlank(), "a blank text"); }
    public Subject<T, E> isEqualToIgnoringCase(String wanted) {
        return expect(text().equalsIgnoreCase(wanted), shown(wanted));
    }
    public Subject<T, E> startsWith(String part) {
        return expect(text().startsWith(part), "a text that starts with " + shown(part));
    }
    public Subject<T, E> endsWith(String part) {
        return expect(text().endsWith(part), "a text that ends with " + shown(part));
    }
    public Subject<T, E> matches(String pattern) {
        return expect(text().matches(pattern), "a text of the form " + pattern);
    }
    public Subject<T, E> matches(Pattern pattern) {
        return expect(pattern.matcher(text()).matches(), "a text of the form " + pattern);
    }

    // Collections, arrays, maps and optional values.

    private int length() { return got instanceof CharSequence text ? text.length() : elements(got).size(); }

    /** An array of numbers comes as one argument, where AssertJ has an overload for it. */
    private List<Object> spread(Object[] arguments) {
        boolean isWhole = got != null && got.getClass().isArray() && arguments.length == 1
                && got.getClass().isInstance(arguments[0]);
        return isWhole ? elements(arguments[0]) : Arrays.asList(arguments);
    }

    private static boolean has(List<Object> all, Object wanted) {
        return all.stream().anyMatch(it -> isSame(it, wanted));
    }

    private static boolean hasAll(List<Object> all, List<Object> wanted) {
        return wanted.stream().allMatch(it -> has(all, it));
    }

    private boolean holds(Object part) {
        return got instanceof CharSequence ? text().contains(part.toString()) : has(elements(got), part);
    }

    public Subject<T, E> hasSize(int size) { return expect(length() == size, "a size of " + size); }
    public Subject<T, E> hasSizeGreaterThan(int size) { return expect(length() > size, "a size above " + size); }
    public Subject<T, E> hasSizeGreaterThanOrEqualTo(int size) { return hasSizeGreaterThan(size - 1); }
    public Subject<T, E> hasSizeLessThan(int size) { return expect(length() < size, "a size below " + size); }
    public Subject<T, E> hasSameSizeAs(Object other) { return hasSize(new Subject<>(other).length()); }
    public Subject<T, E> isEmpty() { return expect(length() == 0, "it to be empty"); }
    public Subject<T, E> isNotEmpty() { return expect(length() > 0, "it not to be empty"); }
    public Subject<T, E> isPresent() { return isNotEmpty(); }
    public Subject<T, E> isNotPresent() { return isEmpty(); }
    public Subject<T, E> hasValue(Object wanted) { return isEqualTo(Optional.of(wanted)); }
    public Subject<T, E> contains(Object... parts) {
        return expect(spread(parts).stream().allMatch(this::holds), "all of " + shown(parts));
    }
    public Subject<T, E> doesNotContain(Object... parts) {
        return expect(spread(parts).stream().noneMatch(this::holds), "none of " + shown(parts));
    }
    public Subject<T, E> containsAll(Iterable<?> wanted) { return contains(elements(wanted).toArray()); }
    public Subject<T, E> containsExactlyElementsOf(Iterable<?> wanted) {
        return containsExactly(elements(wanted).toArray());
    }
    public Subject<T, E> containsExactlyInAnyOrderElementsOf(Iterable<?> wanted) {
        return containsExactlyInAnyOrder(elements(wanted).toArray());
    }
    public Subject<T, E> hasSameElementsAs(Iterable<?> wanted) { return containsOnly(elements(wanted).toArray()); }
    public Subject<T, E> containsExactlyInAnyOrderEntriesOf(Map<?, ?> wanted) {
        return containsExactlyInAnyOrderElementsOf(wanted.entrySet());
    }
    public Subject<T, E> containsEntry(Object key, Object value) { return contains(Assertions.entry(key, value)); }
    public Subject<T, E> containsKey(Object key) { return expect(((Map<?, ?>) got).containsKey(key), "the key " + shown(key));
    }
    public Subject<T, E> doesNotHaveDuplicates() {
        return expect(elements(got).stream().distinct().count() == length(), "no duplicates");
    }

    public Subject<T, E> hasDimensions(int rows, int columns) {
        return expect(length() == rows && elements(got).stream().allMatch(row -> elements(row).size() == columns),
                rows + " by " + columns);
    }

    public Subject<T, E> containsExactly(Object... arguments) {
        List<Object> wanted = spread(arguments);
        List<Object> given = elements(got);
        boolean holds = wanted.size() == given.size();
        for (int index = 0; holds && index < wanted.size(); index++) {
            holds = isSame(given.get(index), wanted.get(index));
        }
        return expect(holds, shown(wanted.toArray()));
    }

    public Subject<T, E> containsOnly(Object... arguments) {
        List<Object> wanted = spread(arguments);
        return expect(
                hasAll(elements(got), wanted) && hasAll(wanted, elements(got)), "only " + shown(wanted.toArray()));
    }

    public Subject<T, E> containsExactlyInAnyOrder(Object... arguments) {
        List<Object> wanted = spread(arguments);
        List<Object> left = elements(got);
        boolean holds = left.size() == wanted.size();
        for (Object item : wanted) {
            int index = 0;
            while (index < left.size() && !isSame(left.get(index), item)) {
                index++;
            }
            holds &= index < left.size();
            left.subList(index, Math.min(index + 1, left.size())).clear();
        }
        return expect(holds, shown(wanted.toArray()) + " in any order");
    }

    @SuppressWarnings("unchecked")
    private List<E> items() {
        return (List<E>) elements(got);
    }

    public Subject<T, E> allMatch(Predicate<? super E> test) {
        return expect(items().stream().allMatch(test), "all to meet the condition");
    }
    public Subject<T, E> anyMatch(Predicate<? super E> test) {
        return expect(items().stream().anyMatch(test), "one to meet the condition");
    }
    public Subject<T, E> noneMatch(Predicate<? super E> test) {
        return expect(items().stream().noneMatch(test), "none to meet the condition");
    }

    public <V> Subject<List<V>, V> extracting(Function<? super E, V> part) {
        List<V> parts = new ArrayList<>();
        items().forEach(item -> parts.add(part.apply(item)));
        return new Subject<>(parts);
    }

    // Exceptions.

    private Subject<String, Object> itsMessage() {
        return new Subject<>(((Throwable) isNotNull().got).getMessage()).as("in the exception's message");
    }

    public Subject<T, E> hasMessage(String wanted, Object... values) {
        itsMessage().isEqualTo(values.length == 0 ? wanted : String.format(wanted, values));
        return this;
    }

    public Subject<T, E> hasMessageContaining(String part) {
        itsMessage().isNotNull().contains(part);
        return this;
    }

    public Subject<T, E> hasCauseInstanceOf(Class<?> type) {
        return expect(type.isInstance(((Throwable) got).getCause()), "the cause " + type.getSimpleName());
    }

    public Subject<T, E> withMessage(String wanted, Object... values) { return hasMessage(wanted, values); }
    public Subject<T, E> withMessageContaining(String part) { return hasMessageContaining(part); }
    public Subject<T, E> withCauseInstanceOf(Class<?> type) { return hasCauseInstanceOf(type); }
    public Subject<T, E> doesNotThrowAnyException() { return expect(got == null, "no exception"); }
}
