package fuelgauge.runtime;

/** What compiled code calls to throw. The messages are HotSpot's. */
public final class Faults {
    /** The exception that is in flight. */
    static Throwable thrown;

    private Faults() {}

    public static void raise(Throwable exception) {
        thrown = exception == null ? new NullPointerException() : exception;
        Memory.unwind();
    }

    static void nullPointer() {
        throw new NullPointerException();
    }

    static void badIndex(Object array, int index) {
        if (array == null) {
            throw new NullPointerException();
        }
        throw new ArrayIndexOutOfBoundsException(
                "Index " + index + " out of bounds for length " + ArrayOperations.length(array));
    }

    static void divisionByZero() {
        throw new ArithmeticException("/ by zero");
    }

    static void badCast(Object object, Class<?> wanted) {
        String own = object.getClass().getName();
        String origin = Types.origin(object.getClass());
        String places = origin.equals(Types.origin(wanted))
                ? own + " and " + wanted.getName() + " are in " + origin
                : own + " is in " + origin + "; " + wanted.getName() + " is in " + Types.origin(wanted);
        throw new ClassCastException("class " + own + " cannot be cast to class " + wanted.getName() + " (" + places
                + ")");
    }

    static void checkStore(Object array, Object value) {
        if (value != null && !Subtypes.isInstance(value, Memory.getInt(Memory.classOf(array) + Types.COMPONENT))) {
            throw new ArrayStoreException(value.getClass().getName());
        }
    }

    /** It never returns, but a caller can throw its result to say so. */
    public static Error unavailable(String what) {
        return end(what + " is not offered");
    }

    static void notOffered(String what) {
        unavailable(what);
    }

    /** Ends the program in a way that it cannot catch, since going on could give a wrong answer. */
    public static Error end(String cause) {
        Error error = new LinkageError(cause);
        if (Launcher.isPreparing()) {
            throw error;
        }
        Scheduler.printUncaught(Thread.currentThread(), error, Launcher.standardError);
        Wasi.procExit(1);
        return error;
    }
}
