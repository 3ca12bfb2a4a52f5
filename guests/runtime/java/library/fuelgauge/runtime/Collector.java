package fuelgauge.runtime;

/**
 * Marks all that can be reached. It is precise, and moves nothing. Every byte of a live object is marked, so what is
 * left needs no sweeping. Static data is marked first, which also makes null count as marked.
 *
 * <p>This class is compiled without frames or checks, like {@link Heap}.
 */
final class Collector {
    /** A long array is scanned this many elements at a time, so that they do not all wait on the stack at once. */
    private static final int STRIDE = 128;

    /** The start of the list of all classes. The compiler sets it. */
    static int newestClass;
    private static int stackEnd;

    private Collector() {}

    /** Gives the bytes that are in use. */
    static int mark() {
        int bitmap = Heap.end;
        int bottom = bitmap + (bitmap >>> 6);
        Memory.fill(bitmap, 0, bitmap >>> 6);
        Heap.setBits(0, Heap.staticEnd);
        Heap.setBits(Heap.programStart, Heap.programEnd - Heap.programStart);
        for (int range = Heap.permanent; range != 0; range = Memory.getInt(range)) {
            Heap.setBits(range, Memory.getInt(range + 4));
        }
        stackEnd = Memory.pages() << 16;
        for (int frame = Memory.frame(); frame != 0; frame = Stack.caller(frame)) {
            int mask = Memory.getInt(frame);
            for (int slot = Stack.slots(frame) - 1; slot >= 0; slot--) {
                if (slot >= Stack.MASKED_SLOTS || (mask >>> slot & 1) != 0) {
                    markFrom(frame + Stack.SLOTS + 4 * slot, bottom);
                }
            }
        }
        for (int type = newestClass; type != 0; type = Memory.getInt(type + Types.NEXT)) {
            markFrom(type + Types.CACHE, bottom);
            int statics = Memory.getInt(type + Types.STATIC_REFERENCES);
            for (int index = Memory.getInt(statics); index > 0; index--) {
                markFrom(statics + 4 * index, bottom);
            }
        }
        int live = 0;
        for (int word = bitmap; word < bottom; word += 8) {
            live += Long.bitCount(Memory.getLong(word)) << 3;
        }
        return live;
    }

    private static void markFrom(int root, int bottom) {
        int object = Memory.getInt(root);
        if (object != 0 && isNew(Heap.end, object)) {
            drain(bottom, visit(object, bottom));
        }
    }

    private static boolean isNew(int bitmap, int object) {
        return (Memory.getLong(bitmap + (object >>> 9 << 3)) >>> (object >>> 3) & 1) == 0;
    }

    /** An entry of the stack is an instance, or an array with its lowest bit set above the number of elements left. */
    private static void drain(int bottom, int top) {
        int bitmap = Heap.end;
        while (top > bottom) {
            top -= 4;
            int object = Memory.getInt(top);
            if ((object & 1) == 0) {
                int offsets = Memory.getInt(Memory.getInt(object) + Types.REFERENCES);
                for (int offset; (offset = Memory.getInt(offsets)) != 0; offsets += 4) {
                    int child = Memory.getInt(object + offset);
                    if (isNew(bitmap, child)) {
                        top = visit(child, top);
                    }
                }
                continue;
            }
            int left = Memory.getInt(top - 4);
            int rest = Math.max(left - STRIDE, 0);
            Memory.putInt(top - 4, rest);
            top += rest > 0 ? 4 : -4;
            while (left > rest) {
                int child = Memory.getInt(object - 1 + Memory.ELEMENTS + 4 * --left);
                if (isNew(bitmap, child)) {
                    top = visit(child, top);
                }
            }
        }
    }

    /** Marks an object, and puts it on the stack if it holds references. Gives the new top. */
    private static int visit(int object, int top) {
        int type = Memory.getInt(object);
        int size = Memory.getInt(type + Types.SIZE);
        int length = Memory.getInt(object + Memory.LENGTH);
        int bytes = size > 0 ? size : (Memory.ELEMENTS + 7 + (length << ~size)) & -8;
        if ((object & (Heap.SPAN - 1)) + bytes <= Heap.SPAN) {
            int word = Heap.end + (object >>> 9 << 3);
            Memory.putLong(word, Memory.getLong(word) | -1L >>> -(bytes >>> 3) << (object >>> 3));
        } else {
            Heap.setBits(object, bytes);
        }
        if (Memory.getInt(type + Types.REFERENCES) == 0) {
            return top;
        }
        if (top + 8 > stackEnd) {
            if (Memory.grow(1) < 0) {
                Heap.outOfMemory();
            }
            stackEnd += Memory.PAGE;
        }
        if (size > 0) {
            Memory.putInt(top, object);
            return top + 4;
        }
        Memory.putInt(top, length);
        Memory.putInt(top + 4, object | 1);
        return top + 8;
    }
}
