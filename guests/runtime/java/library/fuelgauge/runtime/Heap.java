package fuelgauge.runtime;

/**
 * The allocator. A bitmap above the heap has a bit for each 8 bytes that are in use, and new objects fill the holes
 * between those. When to collect and when to grow depends only on what the program has allocated, and not on its limit.
 *
 * <p>This class is compiled without frames or checks, so it may use no object and call no ordinary method.
 */
public final class Heap {
    /** The bytes that one word of the bitmap stands for. */
    static final int SPAN = 512;
    /** The collector's stack lies above the bitmap, and has at least this much room. */
    static final int MARK_STACK = 1 << 14;
    private static final int LARGEST_SMALL_OBJECT = 256;
    /** A smaller hole is not worth the time that it takes to claim. */
    private static final int SMALLEST_HOLE = 24;
    /** A buffer is zeroed when it is claimed, and should still be in the cache when it is used. */
    private static final int LARGEST_BUFFER = 1 << 14;
    private static final int LEAST_BUDGET = 8 << 20;
    private static final int BUDGET_WHILE_PREPARING = 1 << 17;
    /** The pages of WebAssembly in a large page of the host. */
    private static final int LARGE_PAGE = 32;
    /** Addresses must stay positive. */
    private static final int MOST_PAGES = (1 << 15) - 1;

    /** Compiled code takes small objects from between these two by itself. */
    static int cursor;
    static int limit;
    /** The end of the heap, and the start of the bitmap. */
    static int end;
    static int staticEnd;
    static int programStart;
    static int programEnd;
    /** The list of ranges that are never freed. Each begins with the next one and its own size. */
    static int permanent;
    /** The bytes that the last collection found in use, and those that have been handed out since. */
    static int live;
    static int claimed;
    /** Small and large objects look for holes apart, so that a large one does not pass over the small holes. */
    private static int smallSearch;
    private static int largeSearch;
    private static int holeEnd;

    private Heap() {}

    static void create(int endOfStaticData) {
        staticEnd = endOfStaticData;
        Memory.grow(2 + (staticEnd >>> 22));
        moveBitmap();
        setBits(0, staticEnd);
    }

    /** Takes in a program's static data, which lies above the snapshot. */
    static void adopt(int start, int endOfData) {
        programStart = start;
        programEnd = endOfData;
        if (Memory.grow(2 + (endOfData >>> 22)) < 0) {
            outOfMemory();
        }
        moveBitmap();
        setBits(start, endOfData - start);
    }

    /** Compiled code has moved the cursor from {@code object} past the limit. */
    static int allocateSlowly(int object, int size) {
        cursor = object;
        return allocate(size);
    }

    /** Gives zeroed bytes. The size is a multiple of 8. */
    static int allocate(int size) {
        int object = cursor;
        if (size <= limit - object) {
            cursor = object + size;
            return object;
        }
        if (size > LARGEST_SMALL_OBJECT) {
            while ((object = findHole(largeSearch, size, size)) == 0) {
                makeRoom(size);
            }
            largeSearch = object + size;
            claim(object, size);
            return object;
        }
        while ((object = findHole(smallSearch, Math.max(size, SMALLEST_HOLE), LARGEST_BUFFER)) == 0) {
            smallSearch = end;
            makeRoom(size);
        }
        smallSearch = holeEnd;
        limit = holeEnd;
        cursor = object + size;
        claim(object, holeEnd - object);
        return object;
    }

    /** Gives zeroed bytes that are never freed, of which the first 8 are taken. It never collects. */
    static int reserve(int size, int alignment) {
        int hole;
        while ((hole = findHole(largeSearch, size + alignment, size + alignment)) == 0) {
            if (!grow(size + alignment)) {
                outOfMemory();
            }
        }
        int range = (hole + alignment - 1) & -alignment;
        largeSearch = range + size;
        claim(range, size);
        Memory.putInt(range, permanent);
        Memory.putInt(range + 4, size);
        permanent = range;
        return range;
    }

    private static void claim(int start, int size) {
        claimed += size;
        setBits(start, size);
        if (size > 64) {
            Memory.fill(start, 0, size);
            return;
        }
        for (int word = start; word < start + size; word += 8) {
            Memory.putLong(word, 0);
        }
    }

    /**
     * The first hole of at least {@code least} bytes, or 0. Its end, up to {@code most} bytes on, is left in holeEnd.
     */
    private static int findHole(int from, int least, int most) {
        int bitmap = end;
        while (true) {
            int start = nextWith(from, bitmap, -1L);
            if (least > bitmap - start) {
                return 0;
            }
            from = nextWith(start, start + Math.min(most, bitmap - start), 0L);
            if (from - start >= least) {
                holeEnd = from;
                return start;
            }
        }
    }

    /** The first address below {@code bound} whose bit differs from those of {@code skipped}, or else the bound. */
    private static int nextWith(int from, int bound, long skipped) {
        int bitmap = end;
        while (from < bound) {
            long bits = (Memory.getLong(bitmap + (from >>> 9 << 3)) ^ skipped) >>> (from >>> 3);
            if (bits != 0) {
                return Math.min(from + (Long.numberOfTrailingZeros(bits) << 3), bound);
            }
            from = (from & -SPAN) + SPAN;
        }
        return bound;
    }

    static void setBits(int start, int size) {
        int word = end + (start >>> 9 << 3);
        int first = start >>> 3 & 63;
        for (int left = size >>> 3; left > 0; word += 8) {
            int count = Math.min(left, 64 - first);
            Memory.putLong(word, Memory.getLong(word) | -1L >>> -count << first);
            left -= count;
            first = 0;
        }
    }

    private static void makeRoom(int size) {
        int budget = programEnd == 0 ? BUDGET_WHILE_PREPARING : Math.max(LEAST_BUDGET, live / 3 * 2);
        // Holes that are too small count against the budget, but may not make collections follow each other closely.
        boolean isSpent = size >= budget - (end - live) && size >= budget / 4 - claimed;
        if (claimed > 0 && isSpent) {
            collect();
        } else if (!grow(size)) {
            if (claimed == 0) {
                outOfMemory();
            }
            collect();
            // With so little to gain, the program would do nothing but collect.
            if (end - live < end >>> 5) {
                outOfMemory();
            }
        }
    }

    static void collect() {
        live = Collector.mark();
        claimed = 0;
        cursor = 0;
        limit = 0;
        smallSearch = 0;
        largeSearch = 0;
    }

    private static boolean grow(int size) {
        int needed = (size >>> 16) + (size >>> 21) + 1;
        int room = MOST_PAGES - Memory.pages();
        int generous = Math.min(Memory.pages() >>> 4, room);
        if (Memory.pages() >= 8 * LARGE_PAGE) {
            // A host can then back the new part with large pages.
            int rounded = (Memory.pages() + Math.max(generous, needed) + LARGE_PAGE - 1) & -LARGE_PAGE;
            generous = Math.min(rounded - Memory.pages(), room);
        }
        if (needed > room) {
            // No address space is that large, so the sandbox refuses, and then knows why the program ends.
            Memory.grow(1 << 16);
            return false;
        }
        if ((generous <= needed || Memory.grow(generous) < 0) && Memory.grow(needed) < 0) {
            return false;
        }
        moveBitmap();
        return true;
    }

    /** Makes the heap take up all of memory, but for the bitmap and the collector's stack. */
    private static void moveBitmap() {
        int oldEnd = end;
        end = ((Memory.pages() << 16) - MARK_STACK) / 65 * 64 & -SPAN;
        Memory.copy(end, oldEnd, oldEnd >>> 6);
        Memory.fill(end + (oldEnd >>> 6), 0, (end - oldEnd) >>> 6);
    }

    /** Ends the program without allocating. A string's first field is the array of its bytes. */
    static void outOfMemory() {
        String message = "Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space\n";
        int bytes = Memory.getInt(Memory.address(message) + 4);
        Memory.putInt(Memory.SCRATCH, bytes + Memory.ELEMENTS);
        Memory.putInt(Memory.SCRATCH + 4, Memory.getInt(bytes + Memory.LENGTH));
        Wasi.fdWrite(2, Memory.SCRATCH, 1, Memory.SCRATCH + 8);
        Wasi.procExit(1);
    }
}
