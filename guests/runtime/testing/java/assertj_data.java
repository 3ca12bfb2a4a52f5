package org.assertj.core.data;

public record Offset<T extends Number>(T value) {
    public static <T extends Number> Offset<T> offset(T value) { return new Offset<>(value); }
}
