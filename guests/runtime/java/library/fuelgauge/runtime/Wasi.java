package fuelgauge.runtime;

/** The functions of WASI that the runtime imports. Each gives 0, or the number of an error. */
public final class Wasi {
    private Wasi() {}

    public static native int argsSizesGet(int countOut, int sizeOut);

    public static native int argsGet(int pointers, int buffer);

    public static native int environSizesGet(int countOut, int sizeOut);

    public static native int environGet(int pointers, int buffer);

    public static native int clockTimeGet(int clock, long precision, int out);

    public static native int pollOneoff(int subscriptions, int events, int count, int out);

    public static native int randomGet(int buffer, int length);

    public static native void procExit(int code);

    public static native int fdRead(int descriptor, int vectors, int count, int out);

    public static native int fdWrite(int descriptor, int vectors, int count, int out);

    public static native int fdSeek(int descriptor, long offset, int whence, int out);

    public static native int fdClose(int descriptor);

    public static native int fdFilestatGet(int descriptor, int out);

    public static native int fdFilestatSetSize(int descriptor, long size);

    public static native int fdReaddir(int descriptor, int buffer, int length, long cookie, int out);

    public static native int pathOpen(
            int folder, int lookup, int path, int length, int how, long rights, long inherited, int flags, int out);

    public static native int pathFilestatGet(int folder, int lookup, int path, int length, int out);

    public static native int pathCreateDirectory(int folder, int path, int length);

    public static native int pathRemoveDirectory(int folder, int path, int length);

    public static native int pathUnlinkFile(int folder, int path, int length);

    public static native int pathRename(int folder, int path, int length, int toFolder, int to, int toLength);
}
