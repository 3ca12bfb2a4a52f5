package fuelgauge.testing;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EmptySource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The sets of parameters that a test of JUnit 5 is run with. */
final class Parameters {
    private Parameters() {}

    static List<Object[]> of(Class<?> type, Method test) throws ReflectiveOperationException {
        List<Object[]> sets = new ArrayList<>();
        if (test.getAnnotation(ParameterizedTest.class) == null) {
            sets.add(new Object[0]);
            return sets;
        }
        Class<?>[] types = test.getParameterTypes();
        for (Object given : given(type, test)) {
            Object[] values = given instanceof Arguments arguments ? arguments.get() : new Object[] {given};
            Object[] set = new Object[types.length];
            for (int index = 0; index < types.length; index++) {
                set[index] = Values.converted(values[index], types[index]);
            }
            sets.add(set);
        }
        return sets;
    }

    private static List<Object> given(Class<?> type, Method test) throws ReflectiveOperationException {
        List<Object> all = new ArrayList<>();
        if (test.getAnnotation(ValueSource.class) instanceof ValueSource source) {
            for (Object array : List.of(source.ints(), source.longs(), source.shorts(), source.bytes(),
                         source.doubles(), source.floats(), source.chars(), source.booleans(), source.strings())) {
                all.addAll(Checks.elements(array));
            }
        }
        if (test.getAnnotation(CsvSource.class) instanceof CsvSource source) {
            List<String> rows = new ArrayList<>(List.of(source.value()));
            source.textBlock().lines().filter(row -> !row.isBlank() && !row.strip().startsWith("#")).forEach(rows::add);
            rows.forEach(row -> all.add(Arguments.of(cells(row, source))));
        }
        if (test.getAnnotation(MethodSource.class) instanceof MethodSource source) {
            for (String name : source.value().length > 0 ? source.value() : new String[] {test.getName()}) {
                for (Object item : Checks.elements(provided(type, name))) {
                    all.add(item != null && item.getClass() == Object[].class ? Arguments.of((Object[]) item) : item);
                }
            }
        }
        if (test.getAnnotation(EnumSource.class) instanceof EnumSource source) {
            all.addAll(List.of(source.value().getEnumConstants()));
        }
        boolean hasBoth = test.getAnnotation(NullAndEmptySource.class) != null;
        if (hasBoth || test.getAnnotation(NullSource.class) != null) {
            all.add(null);
        }
        if (hasBoth || test.getAnnotation(EmptySource.class) != null) {
            all.add(test.getParameterTypes()[0] == String.class ? "" : List.of());
        }
        return all;
    }

    private static Object provided(Class<?> type, String name) throws ReflectiveOperationException {
        Method provider = type.getDeclaredMethod(name);
        provider.setAccessible(true);
        return provider.invoke(Modifier.isStatic(provider.getModifiers()) ? null : Runner.instancesOf(type).getLast());
    }

    /** A cell in quotes may hold the delimiter, and an empty one without them is null. */
    private static Object[] cells(String row, CsvSource source) {
        String outsideQuotes = "(?=(?:[^']*'[^']*')*[^']*$)";
        String delimiter = source.delimiterString().isEmpty() ? "" + source.delimiter() : source.delimiterString();
        List<Object> cells = new ArrayList<>();
        for (String padded : row.split(Pattern.quote(delimiter) + outsideQuotes, -1)) {
            String cell = padded.strip();
            boolean isQuoted = cell.length() > 1 && cell.startsWith("'") && cell.endsWith("'");
            boolean isNull = cell.isEmpty() || List.of(source.nullValues()).contains(cell);
            cells.add(isQuoted ? cell.substring(1, cell.length() - 1).replace("''", "'") : isNull ? null : cell);
        }
        return cells.toArray();
    }
}
