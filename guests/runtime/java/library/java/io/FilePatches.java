package java.io;

import fuelgauge.runtime.DescriptorChannel;
import fuelgauge.runtime.Descriptors;
import fuelgauge.runtime.Replacement;
import fuelgauge.runtime.Wasi;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.Deque;

// The native methods of java.io, on WASI.

final class FileDescriptorPatch {
    int fd;

    private static long getHandle(int descriptor) {
        return -1;
    }

    private static boolean getAppend(int descriptor) {
        return false;
    }

    private void sync0() {}

    /** The standard streams stay open, so that a fault can still be told of. */
    private void close0() {
        if (fd > 2) {
            Wasi.fdClose(fd);
        }
        fd = -1;
    }

    void unregisterCleanup() {}
}

@Replacement
final class FileCleanablePatch {
    static void register(FileDescriptor descriptor) {}
}

abstract class FileInputStreamPatch extends InputStream {
    private FileDescriptorPatch fd;

    /** Scanner reads a file through this. A cast to a class that is not offered is not checked. */
    FileChannel getChannel() {
        return (FileChannel) (Object) new DescriptorChannel(fd.fd);
    }

    @Override
    public long transferTo(OutputStream target) throws IOException {
        return super.transferTo(target);
    }

    private void open0(String name) throws FileNotFoundException {
        fd.fd = Descriptors.openFile(name, Descriptors.READ);
    }

    private int read0() throws IOException {
        return Descriptors.readByte(fd.fd);
    }

    private int readBytes(byte[] bytes, int offset, int count) throws IOException {
        return Descriptors.readStream(fd.fd, bytes, offset, count);
    }

    private long length0() throws IOException {
        return Descriptors.status(fd.fd).size();
    }

    private long position0() throws IOException {
        return Descriptors.checked(Descriptors.seek(fd.fd, 0, Descriptors.FROM_HERE));
    }

    private long skip0(long count) throws IOException {
        Descriptors.checked(Descriptors.seek(fd.fd, count, Descriptors.FROM_HERE));
        return count;
    }

    /** A pipe has no position, and nothing is known to wait in it. */
    private int available0() throws IOException {
        long position = Descriptors.seek(Descriptors.ifOpen(fd.fd), 0, Descriptors.FROM_HERE);
        return position < 0 ? 0 : Math.clamp(length0() - position, 0, Integer.MAX_VALUE);
    }

    private boolean isRegularFile0(FileDescriptor descriptor) throws IOException {
        return Descriptors.status(fd.fd).isFile();
    }
}

class FileOutputStreamPatch {
    private FileDescriptorPatch fd;

    private void open0(String name, boolean appends) throws FileNotFoundException {
        int how = Descriptors.WRITE | Descriptors.CREATE | (appends ? Descriptors.APPEND : Descriptors.TRUNCATE);
        fd.fd = Descriptors.openFile(name, how);
    }

    private void write(int value, boolean appends) throws IOException {
        Descriptors.write(fd.fd, new byte[] {(byte) value}, 0, 1);
    }

    private void writeBytes(byte[] bytes, int offset, int count, boolean appends) throws IOException {
        Descriptors.write(fd.fd, bytes, offset, count);
    }
}

class RandomAccessFilePatch {
    private FileDescriptorPatch fd;

    private void open0(String name, int mode) throws FileNotFoundException {
        boolean isReadOnly = (mode & 1) != 0;
        fd.fd = Descriptors.openFile(name,
                Descriptors.READ | (isReadOnly ? 0 : Descriptors.WRITE | Descriptors.CREATE));
    }

    private int read0() throws IOException {
        return Descriptors.readByte(fd.fd);
    }

    private int readBytes0(byte[] bytes, int offset, int count) throws IOException {
        return Descriptors.readStream(fd.fd, bytes, offset, count);
    }

    private void write0(int value) throws IOException {
        Descriptors.write(fd.fd, new byte[] {(byte) value}, 0, 1);
    }

    private void writeBytes0(byte[] bytes, int offset, int count) throws IOException {
        Descriptors.write(fd.fd, bytes, offset, count);
    }

    long getFilePointer() throws IOException {
        return Descriptors.checked(Descriptors.seek(fd.fd, 0, Descriptors.FROM_HERE));
    }

    private void seek0(long position) throws IOException {
        Descriptors.checked(Descriptors.seek(fd.fd, position, Descriptors.FROM_START));
    }

    private long length0() throws IOException {
        return Descriptors.status(fd.fd).size();
    }

    private void setLength0(long length) throws IOException {
        Descriptors.checked(Descriptors.resize(fd.fd, length));
        seek0(Math.min(length, getFilePointer()));
    }
}

final class UnixFileSystemPatch {
    /** There are no links to follow. */
    private String canonicalize0(String path) {
        Deque<String> parts = new ArrayDeque<>();
        for (String part : path.split("/")) {
            if (part.equals("..")) {
                parts.pollLast();
            } else if (!part.isEmpty() && !part.equals(".")) {
                parts.add(part);
            }
        }
        return "/" + String.join("/", parts);
    }

    private int getBooleanAttributes0(File file) {
        Descriptors.Status status = Descriptors.status(file.getPath());
        return status == null ? 0 : FileSystem.BA_EXISTS
                | (status.isFile() ? FileSystem.BA_REGULAR : 0) | (status.isFolder() ? FileSystem.BA_DIRECTORY : 0);
    }

    private boolean checkAccess0(File file, int access) {
        return file.exists() && (access != FileSystem.ACCESS_EXECUTE || file.isDirectory());
    }

    private long getLastModifiedTime0(File file) {
        return file.exists() ? Descriptors.status(file.getPath()).modifiedNanos() / 1_000_000 : 0;
    }

    private long getLength0(File file) {
        return file.exists() ? Descriptors.status(file.getPath()).size() : 0;
    }

    private boolean createFileExclusively0(String path) throws IOException {
        if (Descriptors.status(path) != null) {
            return false;
        }
        Wasi.fdClose((int) Descriptors.checked(Descriptors.open(path, Descriptors.WRITE | Descriptors.CREATE)));
        return true;
    }

    private boolean delete0(File file) {
        return Descriptors.remove(file.getPath(), file.isDirectory()) == 0;
    }

    private String[] list0(File file) {
        int folder = Descriptors.open(file.getPath(), Descriptors.READ | Descriptors.FOLDER);
        return folder < 0 ? null : Descriptors.list(folder).toArray(new String[0]);
    }

    private boolean createDirectory0(File file) {
        return Descriptors.createFolder(file.getPath()) == 0;
    }

    private boolean rename0(File from, File to) {
        return Descriptors.rename(from.getPath(), to.getPath()) == 0;
    }

    private long getNameMax0(String path) {
        return 255;
    }
}

/** Its class would keep the files in a shutdown hook. They vanish with the sandbox anyway. */
final class DeleteOnExitHookPatch {
    static {
        // This takes the place of the initializer that registers the hook.
    }

    static void add(String file) {}
}
