package jdk.internal.misc;

import fuelgauge.runtime.ArrayOperations;
import fuelgauge.runtime.Faults;
import fuelgauge.runtime.Host;
import fuelgauge.runtime.Members;
import fuelgauge.runtime.Memory;
import fuelgauge.runtime.Replacement;
import fuelgauge.runtime.Scheduler;
import fuelgauge.runtime.Types;
import java.lang.reflect.Field;
import java.lang.reflect.Mirrors;

// What the library asks of the virtual machine. Threads take turns, so every access is atomic and volatile as it is.

final class UnsafePatch {
    private static int at(Object holder, long offset) {
        return Memory.address(holder) + (int) offset;
    }

    int getInt(Object holder, long offset) {
        return Memory.getInt(at(holder, offset));
    }

    void putInt(Object holder, long offset, int value) {
        Memory.putInt(at(holder, offset), value);
    }

    long getLong(Object holder, long offset) {
        return Memory.getLong(at(holder, offset));
    }

    void putLong(Object holder, long offset, long value) {
        Memory.putLong(at(holder, offset), value);
    }

    Object getReference(Object holder, long offset) {
        return Memory.object(Memory.getInt(at(holder, offset)));
    }

    void putReference(Object holder, long offset, Object value) {
        Memory.putInt(at(holder, offset), Memory.address(value));
    }

    byte getByte(Object holder, long offset) {
        return Memory.getByte(at(holder, offset));
    }

    void putByte(Object holder, long offset, byte value) {
        Memory.putByte(at(holder, offset), value);
    }

    short getShort(Object holder, long offset) {
        return Memory.getShort(at(holder, offset));
    }

    void putShort(Object holder, long offset, short value) {
        Memory.putShort(at(holder, offset), value);
    }

    char getChar(Object holder, long offset) {
        return Memory.getChar(at(holder, offset));
    }

    void putChar(Object holder, long offset, char value) {
        Memory.putShort(at(holder, offset), (short) value);
    }

    int getIntVolatile(Object holder, long offset) {
        return getInt(holder, offset);
    }

    void putIntVolatile(Object holder, long offset, int value) {
        putInt(holder, offset, value);
    }

    int compareAndExchangeInt(Object holder, long offset, int expected, int value) {
        int old = getInt(holder, offset);
        putInt(holder, offset, old == expected ? value : old);
        return old;
    }

    boolean compareAndSetInt(Object holder, long offset, int expected, int value) {
        return compareAndExchangeInt(holder, offset, expected, value) == expected;
    }

    long getLongVolatile(Object holder, long offset) {
        return getLong(holder, offset);
    }

    void putLongVolatile(Object holder, long offset, long value) {
        putLong(holder, offset, value);
    }

    long compareAndExchangeLong(Object holder, long offset, long expected, long value) {
        long old = getLong(holder, offset);
        putLong(holder, offset, old == expected ? value : old);
        return old;
    }

    boolean compareAndSetLong(Object holder, long offset, long expected, long value) {
        return compareAndExchangeLong(holder, offset, expected, value) == expected;
    }

    Object getReferenceVolatile(Object holder, long offset) {
        return getReference(holder, offset);
    }

    void putReferenceVolatile(Object holder, long offset, Object value) {
        putReference(holder, offset, value);
    }

    Object compareAndExchangeReference(Object holder, long offset, Object expected, Object value) {
        Object old = getReference(holder, offset);
        putReference(holder, offset, old == expected ? value : old);
        return old;
    }

    boolean compareAndSetReference(Object holder, long offset, Object expected, Object value) {
        return compareAndExchangeReference(holder, offset, expected, value) == expected;
    }

    /** WebAssembly needs no alignment. */
    int getIntUnaligned(Object holder, long offset) {
        return getInt(holder, offset);
    }

    long getLongUnaligned(Object holder, long offset) {
        return getLong(holder, offset);
    }

    void fullFence() {}

    void copyMemory(Object source, long from, Object target, long to, long bytes) {
        Memory.copy(at(target, to), at(source, from), (int) bytes);
    }

    void copySwapMemory(Object source, long from, Object target, long to, long bytes, long size) {
        copyMemory(source, from, target, to, bytes);
        for (long element = to; element < to + bytes; element += size) {
            for (long low = element, high = element + size - 1; low < high; low++, high--) {
                byte kept = getByte(target, low);
                putByte(target, low, getByte(target, high));
                putByte(target, high, kept);
            }
        }
    }

    void setMemory(Object holder, long offset, long bytes, byte value) {
        Memory.fill(at(holder, offset), value, (int) bytes);
    }

    Object allocateUninitializedArray(Class<?> component, int length) {
        return ArrayOperations.allocate(Memory.address(component.arrayType()), length);
    }

    private long objectFieldOffset0(Field field) {
        return Mirrors.entryOf(field).place();
    }

    private long objectFieldOffset1(Class<?> owner, String name) {
        Members.Entry field = Members.field(owner, name);
        if (field == null) {
            throw Faults.unavailable(owner.getName() + "." + name);
        }
        return field.place();
    }

    private int arrayBaseOffset0(Class<?> array) {
        return Memory.ELEMENTS;
    }

    private int arrayIndexScale0(Class<?> array) {
        return 1 << ~Types.word(array, Types.SIZE);
    }

    private void ensureClassInitialized0(Class<?> type) {
        Types.ensureInitialized(type);
    }

    void throwException(Throwable exception) {
        Faults.raise(exception);
    }

    /** An absolute time is in milliseconds, and a relative one in nanoseconds. */
    void park(boolean isAbsolute, long time) {
        long nanos = isAbsolute ? Math.max(0, time - System.currentTimeMillis()) * 1_000_000 : time;
        ThreadPatch.park(!isAbsolute && time == 0 ? Scheduler.FOREVER : nanos);
    }

    void unpark(Object thread) {
        ((ThreadPatch) thread).unpark();
    }
}

final class UnsafeConstantsPatch {
    static final int ADDRESS_SIZE0;
    static final int PAGE_SIZE;
    static final boolean UNALIGNED_ACCESS;

    static {
        ADDRESS_SIZE0 = 4;
        PAGE_SIZE = 4096;
        UNALIGNED_ACCESS = true;
    }
}

/** It serves only virtual threads. */
@Replacement
final class BlockerPatch {
    static boolean begin(boolean isBlocking) {
        return false;
    }

    static boolean begin() {
        return false;
    }

    static void end(boolean hasBegun) {}
}

final class CDSPatch {
    private static int getCDSConfigStatus() {
        return 0;
    }

    static void initializeFromArchive(Class<?> type) {}

    /** It decides the order of Set.of and Map.of, which HotSpot varies from run to run. */
    static long getRandomSeedForDumping() {
        return 1;
    }
}

final class VMPatch {
    private static void initialize() {}

    static boolean isBooted() {
        return true;
    }

    static long getNanoTimeAdjustment(long offsetInSeconds) {
        return Host.nanos(Host.WALL_CLOCK) - offsetInSeconds * 1_000_000_000;
    }
}
