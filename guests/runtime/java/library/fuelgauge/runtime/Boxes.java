package fuelgauge.runtime;

/** Reads and writes a value of any type as an object, for reflection. */
public final class Boxes {
    private Boxes() {}

    /** The holder is null for a static field. */
    public static Object load(Object holder, int offset, Class<?> type) {
        int at = Memory.address(holder) + offset;
        return switch (type.isPrimitive() ? type.getName() : "") {
            case "boolean" -> Memory.getByte(at) != 0;
            case "byte" -> Memory.getByte(at);
            case "char" -> Memory.getChar(at);
            case "short" -> Memory.getShort(at);
            case "int" -> Memory.getInt(at);
            case "long" -> Memory.getLong(at);
            case "float" -> Float.intBitsToFloat(Memory.getInt(at));
            case "double" -> Double.longBitsToDouble(Memory.getLong(at));
            default -> Memory.object(Memory.getInt(at));
        };
    }

    public static void store(Object holder, int offset, Class<?> type, Object value) {
        Object exact = convert(value, type);
        int at = Memory.address(holder) + offset;
        if (!type.isPrimitive()) {
            Memory.putInt(at, Memory.address(exact));
            return;
        }
        int size = 1 << ~Types.word(type.arrayType(), Types.SIZE);
        // A box has one field, at the first offset that suits its size.
        Memory.copy(at, Memory.address(exact) + Math.max(size, 4), size);
    }

    /** Widens a boxed number to the box of a primitive type, or checks that an object is of a class. */
    public static Object convert(Object value, Class<?> type) {
        if (!type.isPrimitive() ? value == null || type.isInstance(value)
                : type == boolean.class ? value instanceof Boolean : type == char.class && value instanceof Character) {
            return value;
        }
        int rank = switch (value) {
            case Byte _ -> 0;
            case Short _ -> 1;
            case Character _, Integer _ -> 2;
            case Long _ -> 3;
            case Float _ -> 4;
            case Double _ -> 5;
            case null, default -> 6;
        };
        Number number = value instanceof Character letter ? Integer.valueOf(letter) : rank < 6 ? (Number) value : null;
        return switch (type.getName()) {
            case String name when name.equals("byte") && rank == 0 -> number;
            case String name when name.equals("short") && rank <= 1 -> number.shortValue();
            case String name when name.equals("int") && rank <= 2 -> number.intValue();
            case String name when name.equals("long") && rank <= 3 -> number.longValue();
            case String name when name.equals("float") && rank <= 4 -> number.floatValue();
            case String name when name.equals("double") && rank <= 5 -> number.doubleValue();
            default -> throw new IllegalArgumentException("argument type mismatch");
        };
    }
}
