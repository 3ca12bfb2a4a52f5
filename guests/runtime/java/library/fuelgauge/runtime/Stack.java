package fuelgauge.runtime;

/**
 * The frames that hold each method's references and its place in the source. The compiler's layout.rs describes them.
 *
 * <p>This class is compiled without frames or checks, like {@link Heap}.
 */
final class Stack {
    static final int SLOTS = 8;
    static final int MASKED_SLOTS = 32;
    private static final int SEGMENT = 1 << 14;
    private static final int SITE_BITS = 20;
    /** Where a segment keeps the one that was last used after it. */
    private static final int FOLLOWER = 8;

    private Stack() {}

    /** Gives a frame at the top of the next segment. Its size is 0, and its first slot leads back to the caller's. */
    static int nextSegment() {
        int frame = Memory.frame();
        int follower = (frame & -SEGMENT) + FOLLOWER;
        if (Memory.getInt(follower) == 0) {
            Memory.putInt(follower, Heap.reserve(SEGMENT, SEGMENT));
        }
        int link = Memory.getInt(follower) + SEGMENT - 16;
        Memory.putInt(link + SLOTS, frame);
        return link;
    }

    /** It is 0 for the first frame. */
    static int caller(int frame) {
        int words = Memory.getInt(frame + 4) >>> SITE_BITS;
        return words == 0 ? Memory.getInt(frame + SLOTS) : frame + 4 * words;
    }

    static int slots(int frame) {
        return (Memory.getInt(frame + 4) >>> SITE_BITS) - SLOTS / 4;
    }

    static int site(int frame) {
        return Memory.getInt(frame + 4) & ((1 << SITE_BITS) - 1);
    }
}
