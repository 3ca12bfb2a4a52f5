package fuelgauge.runtime;

/** Type tests by the addresses of classes. This class is compiled without frames or checks, like {@link Heap}. */
public final class Subtypes {
    private Subtypes() {}

    public static boolean isInstance(Object object, int wanted) {
        return object != null && isSubtype(Memory.classOf(object), wanted);
    }

    public static boolean isSubtype(int type, int wanted) {
        if (type == wanted) {
            return true;
        }
        int component = Memory.getInt(wanted + Types.COMPONENT);
        if (component != 0) {
            int own = Memory.getInt(type + Types.COMPONENT);
            return own != 0 && isSubtype(own, component);
        }
        int seed = Memory.getInt(type + Types.INTERFACE_SEED);
        boolean wantsInterface = (Memory.getInt(wanted + Types.FLAGS) & Types.INTERFACE) != 0;
        if (wantsInterface && seed != 0) {
            int entry = Memory.getInt(type + Types.INTERFACE_TABLE) + 4 * (wanted * seed >>> seed);
            return Memory.getInt(Memory.getInt(entry)) == wanted;
        }
        int interfaces = wantsInterface ? Memory.getInt(type + Types.DIRECT_INTERFACES) : 0;
        for (; Memory.getInt(interfaces) != 0; interfaces += 4) {
            if (isSubtype(Memory.getInt(interfaces), wanted)) {
                return true;
            }
        }
        int parent = Memory.getInt(type + Types.PARENT);
        return parent != 0 && isSubtype(parent, wanted);
    }
}
