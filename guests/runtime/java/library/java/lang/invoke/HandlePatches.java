package java.lang.invoke;

import fuelgauge.runtime.ArrayOperations;
import fuelgauge.runtime.Faults;
import fuelgauge.runtime.Members;
import fuelgauge.runtime.Memory;
import fuelgauge.runtime.Replacement;
import fuelgauge.runtime.Types;
import java.nio.ByteOrder;
import java.util.Objects;

// Handles of fields and of arrays' elements, which the atomic classes are built on. Method handles are not offered.

@Replacement
final class MethodHandlesPatch {
    /** The compiler passes the class that calls lookup(). */
    static MethodHandles$LookupPatch lookup(Class<?> caller) {
        return new MethodHandles$LookupPatch(caller);
    }

    static VarHandlePatch arrayElementVarHandle(Class<?> array) {
        return new VarHandlePatch(array.getComponentType(), VarHandlePatch.ELEMENT, false);
    }

    static VarHandlePatch byteArrayViewVarHandle(Class<?> view, ByteOrder order) {
        return new VarHandlePatch(view.getComponentType(), VarHandlePatch.VIEW, order == ByteOrder.BIG_ENDIAN);
    }
}

@Replacement
final class MethodHandles$LookupPatch {
    private final Class<?> caller;

    MethodHandles$LookupPatch(Class<?> caller) {
        this.caller = caller;
    }

    Class<?> lookupClass() {
        return caller;
    }

    Class<?> ensureInitialized(Class<?> type) {
        Types.ensureInitialized(type);
        return type;
    }

    VarHandlePatch findVarHandle(Class<?> owner, String name, Class<?> type) throws NoSuchFieldException {
        Members.Entry field = Members.field(owner, name);
        if (field == null) {
            throw new NoSuchFieldException(name);
        }
        return new VarHandlePatch(field.type(), field.place(), false);
    }
}

/** The compiler turns every access into a call of one of these methods. A number is passed as its bits. */
@Replacement
final class VarHandlePatch {
    /** These stand in the place of a field's offset. */
    static final int ELEMENT = -1;
    static final int VIEW = -2;

    private final Class<?> type;
    private final int shift;
    private final int offset;
    private final boolean isSwapped;

    VarHandlePatch(Class<?> type, int offset, boolean isSwapped) {
        this.type = type;
        this.shift = type.isPrimitive() ? ~Types.word(type.arrayType(), Types.SIZE) : 2;
        this.offset = offset;
        this.isSwapped = isSwapped;
    }

    static void fullFence() {}

    static void acquireFence() {}

    static void releaseFence() {}

    static void loadLoadFence() {}

    static void storeStoreFence() {}

    VarHandlePatch withInvokeExactBehavior() {
        return this;
    }

    private int place(Object holder, int index, boolean isNumber) {
        if (isNumber != type.isPrimitive()) {
            throw Faults.unavailable("boxing by java.lang.invoke.VarHandle");
        }
        Objects.requireNonNull(holder);
        if (offset >= 0) {
            return Memory.address(holder) + offset;
        }
        int length = ArrayOperations.length(holder) - (offset == VIEW ? (1 << shift) - 1 : 0);
        if (index < 0 || index >= length) {
            throw new ArrayIndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
        }
        return Memory.address(holder) + Memory.ELEMENTS + (offset == VIEW ? index : index << shift);
    }

    Object getReference(Object holder, int index) {
        return Memory.object(Memory.getInt(place(holder, index, false)));
    }

    Object getAndSetReference(Object holder, int index, Object value) {
        int place = place(holder, index, false);
        Object old = Memory.object(Memory.getInt(place));
        Memory.putInt(place, Memory.address(value));
        return old;
    }

    Object compareAndExchangeReference(Object holder, int index, Object expected, Object value) {
        Object old = getReference(holder, index);
        return old == expected ? getAndSetReference(holder, index, value) : old;
    }

    boolean compareAndSetReference(Object holder, int index, Object expected, Object value) {
        return compareAndExchangeReference(holder, index, expected, value) == expected;
    }

    long getBits(Object holder, int index) {
        long word = Memory.getLong(place(holder, index, true));
        int unused = 64 - (8 << shift);
        long atTop = isSwapped ? Long.reverseBytes(word) : word << unused;
        return type == char.class ? atTop >>> unused : atTop >> unused;
    }

    long getAndSetBits(Object holder, int index, long value) {
        long old = getBits(holder, index);
        int place = place(holder, index, true);
        int unused = 64 - (8 << shift);
        long own = -1L >>> unused;
        long bits = isSwapped ? Long.reverseBytes(value) >>> unused : value;
        Memory.putLong(place, Memory.getLong(place) & ~own | bits & own);
        return old;
    }

    long compareAndExchangeBits(Object holder, int index, long expected, long value) {
        long old = getBits(holder, index);
        return old == expected ? getAndSetBits(holder, index, value) : old;
    }

    boolean compareAndSetBits(Object holder, int index, long expected, long value) {
        return compareAndExchangeBits(holder, index, expected, value) == expected;
    }

    long getAndAddBits(Object holder, int index, long step) {
        if (type == float.class || type == double.class) {
            throw Faults.unavailable("adding floating-point numbers by java.lang.invoke.VarHandle");
        }
        return getAndSetBits(holder, index, getBits(holder, index) + step);
    }

    long getAndBitwiseOrBits(Object holder, int index, long mask) {
        return getAndSetBits(holder, index, getBits(holder, index) | mask);
    }

    long getAndBitwiseAndBits(Object holder, int index, long mask) {
        return getAndSetBits(holder, index, getBits(holder, index) & mask);
    }

    long getAndBitwiseXorBits(Object holder, int index, long mask) {
        return getAndSetBits(holder, index, getBits(holder, index) ^ mask);
    }
}
