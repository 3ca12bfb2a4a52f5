package fuelgauge.runtime;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Files through WASI. A method that fails gives the negative of Linux's number for the error. */
public final class Descriptors {
    /** The flags of {@link #open}. The first four are WASI's own. */
    public static final int CREATE = 1;
    public static final int FOLDER = 2;
    public static final int EXCLUSIVE = 4;
    public static final int TRUNCATE = 8;
    public static final int READ = 16;
    public static final int WRITE = 32;
    public static final int APPEND = 64;

    public static final int FROM_START = 0;
    public static final int FROM_HERE = 1;

    private static final int ROOT = 3;
    private static final int OUT = Memory.SCRATCH + 8;
    private static final long RIGHT_TO_READ = 1 << 1;
    private static final long RIGHT_TO_WRITE = 1 << 6;

    /** What is known of a file or a folder. */
    public record Status(long inode, int type, long size, long modifiedNanos) {
        public boolean isFolder() {
            return type == 3;
        }

        public boolean isFile() {
            return type == 4;
        }
    }

    private Descriptors() {}

    private static int failure(int wasiError) {
        return -switch (wasiError) {
            case 0 -> 0;
            case 2, 63, 76 -> 13;
            case 8 -> 9;
            case 20 -> 17;
            case 31 -> 21;
            case 33 -> 24;
            case 37 -> 36;
            case 44 -> 2;
            case 54 -> 20;
            case 55 -> 39;
            case 69 -> 30;
            case 70 -> 29;
            default -> 22;
        };
    }

    public static String explain(int error) {
        return switch (Math.abs(error)) {
            case 2 -> "No such file or directory";
            case 9 -> "Bad file descriptor";
            case 13 -> "Permission denied";
            case 17 -> "File exists";
            case 20 -> "Not a directory";
            case 21 -> "Is a directory";
            case 24 -> "Too many open files";
            case 29 -> "Illegal seek";
            case 30 -> "Read-only file system";
            case 36 -> "File name too long";
            case 39 -> "Directory not empty";
            default -> "Invalid argument";
        };
    }

    public static long checked(long result) throws IOException {
        if (result < 0) {
            throw new IOException(explain((int) result));
        }
        return result;
    }

    /** The program's folder is the root, and WASI takes only paths that are relative to it. */
    private static byte[] relative(String path) {
        int start = 0;
        while (path.startsWith("/", start)) {
            start++;
        }
        return (start == path.length() ? "." : path.substring(start)).getBytes(StandardCharsets.UTF_8);
    }

    private static int start(byte[] bytes) {
        return Memory.address(bytes) + Memory.ELEMENTS;
    }

    public static int open(String path, int how) {
        byte[] name = relative(path);
        long rights = ((how & READ) != 0 ? RIGHT_TO_READ : 0) | ((how & WRITE) != 0 ? RIGHT_TO_WRITE : 0);
        int error = Wasi.pathOpen(ROOT, 0, start(name), name.length, how & 15, rights, 0, how / APPEND, OUT);
        return error == 0 ? Memory.getInt(OUT) : failure(error);
    }

    /** Opens a file as the streams of java.io do. */
    public static int openFile(String path, int how) throws FileNotFoundException {
        Status status = status(path);
        int descriptor = status != null && status.isFolder() ? -21 : open(path, how);
        if (descriptor < 0) {
            throw new FileNotFoundException(path + " (" + explain(descriptor) + ")");
        }
        return descriptor;
    }

    /** It gives 0 at the end of the file. */
    public static int read(int descriptor, byte[] bytes, int offset, int count) {
        Memory.putInt(Memory.SCRATCH, start(bytes) + offset);
        Memory.putInt(Memory.SCRATCH + 4, count);
        int error = Wasi.fdRead(descriptor, Memory.SCRATCH, 1, OUT);
        return error == 0 ? Memory.getInt(OUT) : failure(error);
    }

    /** Reads as an InputStream does. */
    public static int readStream(int descriptor, byte[] bytes, int offset, int count) throws IOException {
        Objects.checkFromIndexSize(offset, count, bytes.length);
        int read = count == 0 ? 0 : (int) checked(read(ifOpen(descriptor), bytes, offset, count));
        return read == 0 && count > 0 ? -1 : read;
    }

    public static int readByte(int descriptor) throws IOException {
        byte[] one = new byte[1];
        return readStream(descriptor, one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    public static void write(int descriptor, byte[] bytes, int offset, int count) throws IOException {
        Objects.checkFromIndexSize(offset, count, bytes.length);
        for (int end = offset + count; offset < end; offset += Memory.getInt(OUT)) {
            ifOpen(descriptor);
            Memory.putInt(Memory.SCRATCH, start(bytes) + offset);
            Memory.putInt(Memory.SCRATCH + 4, end - offset);
            checked(failure(Wasi.fdWrite(descriptor, Memory.SCRATCH, 1, OUT)));
        }
    }

    public static int ifOpen(int descriptor) throws IOException {
        if (descriptor < 0) {
            throw new IOException("Stream Closed");
        }
        return descriptor;
    }

    public static long seek(int descriptor, long offset, int whence) {
        int error = Wasi.fdSeek(descriptor, offset, whence, OUT);
        return error == 0 ? Memory.getLong(OUT) : failure(error);
    }

    public static int resize(int descriptor, long size) {
        return failure(Wasi.fdFilestatSetSize(descriptor, size));
    }

    public static Status status(int descriptor) throws IOException {
        checked(failure(Wasi.fdFilestatGet(ifOpen(descriptor), OUT)));
        return lastStatus();
    }

    /** It is null if there is nothing at the path. */
    public static Status status(String path) {
        byte[] name = relative(path);
        return Wasi.pathFilestatGet(ROOT, 0, start(name), name.length, OUT) == 0 ? lastStatus() : null;
    }

    private static Status lastStatus() {
        return new Status(Memory.getLong(OUT + 8), Memory.getByte(OUT + 16), Memory.getLong(OUT + 32),
                Memory.getLong(OUT + 48));
    }

    public static int createFolder(String path) {
        byte[] name = relative(path);
        return failure(Wasi.pathCreateDirectory(ROOT, start(name), name.length));
    }

    public static int remove(String path, boolean isFolder) {
        byte[] name = relative(path);
        return failure(isFolder ? Wasi.pathRemoveDirectory(ROOT, start(name), name.length)
                : Wasi.pathUnlinkFile(ROOT, start(name), name.length));
    }

    public static int rename(String from, String to) {
        byte[] old = relative(from);
        byte[] name = relative(to);
        return failure(Wasi.pathRename(ROOT, start(old), old.length, ROOT, start(name), name.length));
    }

    /** The names in an open folder, which is then closed. */
    public static List<String> list(int folder) {
        List<String> names = new ArrayList<>();
        int header = 24;
        byte[] entry = new byte[header + 512];
        long cookie = 0;
        while (Wasi.fdReaddir(folder, start(entry), entry.length, cookie, OUT) == 0 && Memory.getInt(OUT) >= header) {
            cookie = Memory.getLong(start(entry));
            names.add(new String(entry, header, Memory.getInt(start(entry) + 16), StandardCharsets.UTF_8));
        }
        Wasi.fdClose(folder);
        names.removeAll(List.of(".", ".."));
        return names;
    }
}
