// Where the parameters of a test of JUnit 5 come from.

package org.junit.jupiter.params.provider;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

@Retention(RetentionPolicy.RUNTIME)
public @interface ValueSource {
    int[] ints() default {};
    long[] longs() default {};
    short[] shorts() default {};
    byte[] bytes() default {};
    double[] doubles() default {};
    float[] floats() default {};
    char[] chars() default {};
    boolean[] booleans() default {};
    String[] strings() default {};
}

@Retention(RetentionPolicy.RUNTIME)
public @interface CsvSource {
    String[] value() default {};
    String textBlock() default "";
    char delimiter() default ',';
    String delimiterString() default "";
    String[] nullValues() default {};
}

@Retention(RetentionPolicy.RUNTIME)
public @interface MethodSource {
    String[] value() default {};
}

@Retention(RetentionPolicy.RUNTIME)
public @interface EnumSource {
    Class<? extends Enum<?>> value();
}

@Retention(RetentionPolicy.RUNTIME)
public @interface NullSource {}

@Retention(RetentionPolicy.RUNTIME)
public @interface EmptySource {}

@Retention(RetentionPolicy.RUNTIME)
public @interface NullAndEmptySource {}

public interface Arguments {
    Object[] get();

    static Arguments of(Object... values) { return () -> values; }

    static Arguments arguments(Object... values) { return of(values); }
}
