package java.lang;

import fuelgauge.runtime.ArrayOperations;
import fuelgauge.runtime.Launcher;
import fuelgauge.runtime.Memory;
import fuelgauge.runtime.Scheduler;
import fuelgauge.runtime.Traces;
import fuelgauge.runtime.Types;
import java.util.concurrent.TimeUnit;

// The native methods of objects, strings and exceptions.

class ObjectPatch {
    final Class<?> getClassPatch() {
        return Memory.asClass(Memory.classOf(this));
    }

    int hashCodePatch() {
        return System.identityHashCode(this);
    }

    Object clonePatch() throws CloneNotSupportedException {
        int size = Memory.getInt(Memory.classOf(this) + Types.SIZE);
        if (size < 0) {
            return ArrayOperations.copyOf(this);
        }
        if (!(this instanceof Cloneable)) {
            throw new CloneNotSupportedException(getClass().getName());
        }
        Object copy = Types.allocate(getClass());
        Memory.copy(Memory.address(copy), Memory.address(this), size);
        return copy;
    }

    final void notifyPatch() {
        Scheduler.wake(this);
    }

    final void notifyAllPatch() {
        Scheduler.wake(this);
    }

    private void wait0(long millis) throws InterruptedException {
        Scheduler.waitOn(this, millis == 0 ? Scheduler.FOREVER : TimeUnit.MILLISECONDS.toNanos(millis));
    }
}

final class StringPatch {
    String intern() {
        return Launcher.intern((String) (Object) this);
    }
}

final class StringConcatHelperPatch {
    static byte[] newArray(int length) {
        return new byte[length];
    }
}

class ThrowablePatch {
    private transient Object backtrace;
    private StackTraceElement[] stackTrace;

    private Throwable fillInStackTrace(int unused) {
        backtrace = Traces.capture();
        return (Throwable) (Object) this;
    }

    private StackTraceElement[] getOurStackTrace() {
        if (backtrace != null && (stackTrace == null || stackTrace.length == 0)) {
            stackTrace = Traces.describe((int[]) backtrace, getClass());
            backtrace = null;
        }
        return stackTrace == null ? new StackTraceElement[0] : stackTrace;
    }
}

class NullPointerExceptionPatch {
    private String getExtendedNPEMessage() {
        return null;
    }
}

/** The JDK finds the word around a Greek sigma with a BreakIterator, whose rules are not offered. */
final class ConditionalSpecialCasingPatch {
    private static native boolean isCased(int letter);

    private static boolean isFinalCased(String text, int index, java.util.Locale locale) {
        return hasCasedInWord(text, index, -1) && !hasCasedInWord(text, index, 1);
    }

    private static boolean hasCasedInWord(String text, int from, int step) {
        for (int index = from + step; index >= 0 && index < text.length(); index += step) {
            char letter = text.charAt(index);
            if (isCased(letter)) {
                return true;
            }
            boolean joinsLetters = "'.-_".indexOf(letter) >= 0 && Character.isLetter(text.charAt(index - step));
            if (!joinsLetters && !Character.isLetterOrDigit(letter)
                    && Character.getType(letter) != Character.NON_SPACING_MARK) {
                return false;
            }
        }
        return false;
    }
}
