package fuelgauge.runtime;

/** Makes and copies arrays. */
public final class ArrayOperations {
    private static final int MOST_BYTES = Integer.MAX_VALUE - 15;
    /** A shorter run is quicker to copy by words than by a call of the host. */
    private static final int SHORT_COPY = 32;

    private ArrayOperations() {}

    public static Object allocate(int type, int length) {
        if (length < 0) {
            throw new NegativeArraySizeException(String.valueOf(length));
        }
        long bytes = ((long) length << ~Memory.getInt(type + Types.SIZE)) + Memory.ELEMENTS + 7;
        int size = (int) Math.min(bytes, MOST_BYTES) & -8;
        int array = Heap.cursor;
        if (size <= Heap.limit - array) {
            Heap.cursor = array + size;
        } else {
            array = Heap.allocate(size);
        }
        Memory.putInt(array, type);
        Memory.putInt(array + Memory.LENGTH, length);
        return Memory.object(array);
    }

    public static Object allocateNested(int type, int[] lengths) {
        for (int length : lengths) {
            if (length < 0) {
                throw new NegativeArraySizeException(String.valueOf(length));
            }
        }
        return allocateLevel(type, lengths, 0);
    }

    private static Object allocateLevel(int type, int[] lengths, int level) {
        Object array = allocate(type, lengths[level]);
        for (int index = 0; level + 1 < lengths.length && index < lengths[level]; index++) {
            Object inner = allocateLevel(Memory.getInt(type + Types.COMPONENT), lengths, level + 1);
            Memory.putInt(Memory.address(array) + Memory.ELEMENTS + 4 * index, Memory.address(inner));
        }
        return array;
    }

    /** It is 0 for null. */
    public static int length(Object array) {
        return Memory.getInt(Memory.address(array) + Memory.LENGTH);
    }

    public static Object copyOf(Object array) {
        Object copy = allocate(Memory.classOf(array), length(array));
        int bytes = length(array) << ~Memory.getInt(Memory.classOf(array) + Types.SIZE);
        Memory.copy(Memory.address(copy) + Memory.ELEMENTS, Memory.address(array) + Memory.ELEMENTS, bytes);
        return copy;
    }

    /** This is System.arraycopy. */
    public static void copy(Object source, int from, Object target, int to, int count) {
        int type = Memory.classOf(target);
        int shift = ~Memory.getInt(type + Types.SIZE);
        int worst = shift | from | to | count | (length(source) - from - count) | (length(target) - to - count);
        if ((worst | (from + count) | (to + count)) < 0 || Memory.classOf(source) != type || type == 0) {
            checkCopy(source, from, target, to, count);
            if (!Subtypes.isSubtype(Memory.classOf(source), type)) {
                copyEach((Object[]) source, from, (Object[]) target, to, count);
                return;
            }
        }
        int start = Memory.address(source) + Memory.ELEMENTS + (from << shift);
        int destination = Memory.address(target) + Memory.ELEMENTS + (to << shift);
        int bytes = count << shift;
        if (bytes > SHORT_COPY) {
            Memory.copy(destination, start, bytes);
        } else if (bytes > 8) {
            // All four words are read before any is written, since the two runs may overlap.
            int step = bytes > 16 ? 8 : 0;
            long first = Memory.getLong(start);
            long second = Memory.getLong(start + step);
            long third = Memory.getLong(start + bytes - 8 - step);
            long last = Memory.getLong(start + bytes - 8);
            Memory.putLong(destination, first);
            Memory.putLong(destination + step, second);
            Memory.putLong(destination + bytes - 8 - step, third);
            Memory.putLong(destination + bytes - 8, last);
        } else if (bytes > 0) {
            // Reading past an array's end does no harm, and what lies past the target's is written back unchanged.
            long kept = bytes == 8 ? 0 : -1L << 8 * bytes;
            Memory.putLong(destination, Memory.getLong(destination) & kept | Memory.getLong(start) & ~kept);
        }
    }

    private static void copyEach(Object[] source, int from, Object[] target, int to, int count) {
        int component = Memory.getInt(Memory.classOf(target) + Types.COMPONENT);
        for (int index = 0; index < count; index++) {
            Object element = source[from + index];
            if (element != null && !Subtypes.isInstance(element, component)) {
                throw new ArrayStoreException("arraycopy: element type mismatch: can not cast one of the elements of "
                        + source.getClass().getTypeName() + " to the type of the destination array, "
                        + target.getClass().getComponentType().getName());
            }
            Memory.putInt(Memory.address(target) + Memory.ELEMENTS + 4 * (to + index), Memory.address(element));
        }
    }

    private static void checkCopy(Object source, int from, Object target, int to, int count) {
        Class<?> given = source.getClass().getComponentType();
        Class<?> wanted = target.getClass().getComponentType();
        if (given == null || wanted == null) {
            String which = given == null ? "source type " + source.getClass().getName()
                    : "destination type " + target.getClass().getName();
            throw new ArrayStoreException("arraycopy: " + which + " is not an array");
        }
        if (given != wanted && (given.isPrimitive() || wanted.isPrimitive())) {
            throw new ArrayStoreException(
                    "arraycopy: type mismatch: can not copy " + kind(source) + "[] into " + kind(target) + "[]");
        }
        if (from < 0 || to < 0) {
            throw from < 0 ? outside("source", from, source) : outside("destination", to, target);
        }
        if (count < 0) {
            throw new ArrayIndexOutOfBoundsException("arraycopy: length " + count + " is negative");
        }
        if (count > length(source) - from) {
            throw outside("last source", (long) from + count, source);
        }
        if (count > length(target) - to) {
            throw outside("last destination", (long) to + count, target);
        }
    }

    private static String kind(Object array) {
        Class<?> component = array.getClass().getComponentType();
        return component.isPrimitive() ? component.getName() : "object array";
    }

    private static RuntimeException outside(String which, long index, Object array) {
        return new ArrayIndexOutOfBoundsException("arraycopy: " + which + " index " + index + " out of bounds for "
                + kind(array) + "[" + length(array) + "]");
    }
}
