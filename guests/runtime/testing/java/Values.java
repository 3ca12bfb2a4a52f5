package fuelgauge.testing;

import java.lang.reflect.Array;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Turns a value from a table or from JSON into one of the type that a parameter has. */
final class Values {
    private Values() {}

    static Object converted(Object value, Class<?> type) {
        if (value == null || type.isInstance(value)) {
            return value;
        }
        if (value instanceof List<?> items && type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), items.size());
            for (int index = 0; index < items.size(); index++) {
                Array.set(array, index, converted(items.get(index), type.getComponentType()));
            }
            return array;
        }
        if (value instanceof List<?> items && Set.class.isAssignableFrom(type)) {
            return new HashSet<>(items);
        }
        String text = value.toString();
        for (Object constant : type.isEnum() ? type.getEnumConstants() : new Object[0]) {
            if (((Enum<?>) constant).name().equals(text)) {
                return constant;
            }
        }
        return switch (type.getSimpleName()) {
            case "int", "Integer" -> Integer.valueOf(text);
            case "long", "Long" -> Long.valueOf(text);
            case "short", "Short" -> Short.valueOf(text);
            case "byte", "Byte" -> Byte.valueOf(text);
            case "double", "Double" -> Double.valueOf(text);
            case "float", "Float" -> Float.valueOf(text);
            case "boolean", "Boolean" -> Boolean.valueOf(text);
            case "char", "Character" -> Character.valueOf(text.charAt(0));
            default -> value;
        };
    }
}
