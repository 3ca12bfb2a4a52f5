package fuelgauge.runtime;

/** Raw access to the machine. The compiler turns each of these into an instruction. */
public final class Memory {
    public static final int PAGE = 1 << 16;
    /** Where an array's length and its elements lie. */
    public static final int LENGTH = 4;
    public static final int ELEMENTS = 8;
    /** Some free bytes for the arguments and results of system calls. */
    public static final int SCRATCH = 4096;

    private Memory() {}

    /** Objects never move, but an address does not keep its object alive across an allocation. */
    public static native int address(Object object);

    public static native Object object(int address);

    public static native Class<?> asClass(int address);

    /** It is 0 for null. */
    public static native int classOf(Object object);

    public static native byte getByte(int address);

    public static native char getChar(int address);

    public static native short getShort(int address);

    public static native int getInt(int address);

    public static native long getLong(int address);

    public static native void putByte(int address, byte value);

    public static native void putShort(int address, short value);

    public static native void putInt(int address, int value);

    public static native void putLong(int address, long value);

    public static native void copy(int to, int from, int bytes);

    public static native void fill(int to, int value, int bytes);

    /** Gives -1 if the limit does not allow it. */
    public static native int grow(int pages);

    public static native int pages();

    /** The frame of the method that called the current one. */
    public static native int frame();

    /** Goes to the nearest handler, which takes its exception from {@link Faults#thrown}. */
    public static native void unwind();

    /** Each of these calls a static method by its place in the table. */
    public static native void call(int function);

    public static native void call(int function, Object argument);

    public static native Object callForObject(int function);

    public static native Object callForObject(int function, Object first, Object second);
}
