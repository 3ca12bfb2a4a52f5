package java.lang.ref;

import fuelgauge.runtime.Replacement;

/** The collector takes every reference for a strong one, so none is cleared but by the program. */
abstract class ReferencePatch {
    private Object referent;

    private static void runtimeSetup() {}

    private boolean refersTo0(Object object) {
        return referent == object;
    }

    private void clear0() {
        referent = null;
    }
}

/** For the same reason an action runs only if the program asks for it. */
@Replacement
final class CleanerPatch {
    static CleanerPatch create() {
        return new CleanerPatch();
    }

    Cleaner.Cleanable register(Object watched, Runnable action) {
        Runnable[] waiting = {action};
        return () -> {
            Runnable due = waiting[0];
            waiting[0] = null;
            if (due != null) {
                due.run();
            }
        };
    }
}
