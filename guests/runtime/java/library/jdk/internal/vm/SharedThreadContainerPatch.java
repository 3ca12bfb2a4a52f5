package jdk.internal.vm;

import fuelgauge.runtime.Replacement;

/** The JDK keeps a pool's threads in one of these for its debugging tools. */
@Replacement
final class SharedThreadContainerPatch {
    static SharedThreadContainerPatch create(String name) {
        return new SharedThreadContainerPatch();
    }

    void start(Thread thread) {
        thread.start();
    }

    void close() {}
}
