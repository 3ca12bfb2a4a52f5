package fuelgauge.runtime;

import java.util.ArrayList;
import java.util.List;

/** The words of a class, which the compiler's layout.rs describes, and the initialization of classes. */
public final class Types {
    public static final int CACHE = 4;
    public static final int STATE = 8;
    public static final int INITIALIZER = 12;
    public static final int NAME = 16;
    public static final int PARENT = 20;
    public static final int SIZE = 24;
    public static final int REFERENCES = 28;
    public static final int COMPONENT = 32;
    public static final int ARRAY = 36;
    public static final int FLAGS = 40;
    public static final int INTERFACE_SEED = 44;
    public static final int INTERFACE_TABLE = 48;
    public static final int DIRECT_INTERFACES = 52;
    public static final int STATIC_REFERENCES = 56;
    public static final int NEXT = 60;
    public static final int ENUM_VALUES = 64;
    public static final int DESCRIBE_FIELDS = 68;
    public static final int DESCRIBE_METHODS = 72;
    private static final int ANCESTORS = 76;
    /** With room for the slots of Object's methods. */
    private static final int ARRAY_CLASS_SIZE = 128;

    public static final int INTERFACE = 0x200;
    public static final int PRIMITIVE = 1 << 16;
    public static final int OF_PROGRAM = 1 << 17;
    private static final int HAS_DEFAULT_METHODS = 1 << 18;
    public static final int NESTING_SHIFT = 20;

    private static final int READY = 0;
    static final int WAITING = 1;
    private static final int FAILED = 2;

    private Types() {}

    public static int word(Class<?> type, int offset) {
        return Memory.getInt(Memory.address(type) + offset);
    }

    public static void ensureInitialized(Class<?> type) {
        if (word(type, STATE) != READY) {
            initialize(type);
        }
    }

    static void initialize(Class<?> type) {
        int state = Memory.address(type) + STATE;
        if (Memory.getInt(state) != WAITING) {
            if ((word(type, FLAGS) & OF_PROGRAM) == 0) {
                Faults.notOffered(type.getName());
            }
            throw new NoClassDefFoundError("Could not initialize class " + type.getName());
        }
        Memory.putInt(state, READY);
        try {
            if (!type.isInterface()) {
                ensureInitialized(type.getSuperclass());
                initializeInterfaces(type);
            }
            if (word(type, INITIALIZER) != 0) {
                Memory.call(word(type, INITIALIZER));
            }
        } catch (Throwable failure) {
            Memory.putInt(state, FAILED);
            throw failure instanceof Error error ? error : new ExceptionInInitializerError(failure);
        }
    }

    private static void initializeInterfaces(Class<?> type) {
        for (int list = word(type, DIRECT_INTERFACES); Memory.getInt(list) != 0; list += 4) {
            Class<?> direct = Memory.asClass(Memory.getInt(list));
            initializeInterfaces(direct);
            if ((word(direct, FLAGS) & HAS_DEFAULT_METHODS) != 0) {
                ensureInitialized(direct);
            }
        }
    }

    /** The classes that were compiled in, other than those of arrays, the oldest first. */
    public static List<Class<?>> all() {
        List<Class<?>> all = new ArrayList<>();
        for (int type = Collector.newestClass; type != 0; type = Memory.getInt(type + NEXT)) {
            if (Memory.getInt(type + NAME) != 0) {
                all.add(Memory.asClass(type));
            }
        }
        return all.reversed();
    }

    /** It is null if no such class was compiled in. */
    public static Class<?> named(String name) {
        for (int type = Collector.newestClass; type != 0; type = Memory.getInt(type + NEXT)) {
            if (name.equals(Memory.object(Memory.getInt(type + NAME)))) {
                return Memory.asClass(type);
            }
        }
        return null;
    }

    /** The class of an array that no code names is made here, as a copy of that of Object[]. */
    public static Class<?> arrayOf(Class<?> component) {
        if (word(component, ARRAY) == 0) {
            if (component == void.class) {
                throw new IllegalArgumentException();
            }
            if (Launcher.isPreparing()) {
                // The compiler would not know of it, and would give a program a second one.
                Faults.notOffered("an array of " + component.getName());
            }
            int array = Heap.reserve(8 + ARRAY_CLASS_SIZE, 8) + 8;
            Memory.copy(array, Memory.address(Object[].class), ARRAY_CLASS_SIZE);
            Memory.putInt(array + CACHE, 0);
            Memory.putInt(array + ARRAY, 0);
            Memory.putInt(array + ANCESTORS, array);
            Memory.putInt(array + COMPONENT, Memory.address(component));
            Memory.putInt(array + NEXT, Collector.newestClass);
            Collector.newestClass = array;
            Memory.putInt(Memory.address(component) + ARRAY, array);
        }
        return Memory.asClass(word(component, ARRAY));
    }

    /** A new instance whose fields are all zero. */
    public static Object allocate(Class<?> type) {
        int object = Heap.allocate(word(type, SIZE));
        Memory.putInt(object, Memory.address(type));
        return Memory.object(object);
    }

    /** The name that HotSpot's messages give to the place that a class comes from. */
    static String origin(Class<?> type) {
        boolean isOwn = (word(type, FLAGS) & OF_PROGRAM) != 0 || type.getName().startsWith("kotlin");
        return isOwn ? "unnamed module of loader 'app'" : "module java.base of loader 'bootstrap'";
    }
}
