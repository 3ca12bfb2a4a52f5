package jdk.internal.ref;

import fuelgauge.runtime.Replacement;
import java.lang.ref.Cleaner;

/** The JDK's own cleaner has a thread. */
@Replacement
final class CleanerFactoryPatch {
    static Cleaner cleaner() {
        return Cleaner.create();
    }
}
