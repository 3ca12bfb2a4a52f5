package sun.nio.fs;

import fuelgauge.runtime.DescriptorChannel;
import fuelgauge.runtime.Descriptors;
import fuelgauge.runtime.Replacement;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;

// The system calls of java.nio.file, on WASI. Channels of files need memory outside the heap, and are not offered.

@Replacement
final class UnixNativeDispatcherPatch {
    private static final Map<Long, Iterator<String>> LISTINGS = new HashMap<>();
    private static long lastListing;

    private static int checked(int result) throws UnixException {
        if (result < 0) {
            throw new UnixException(-result);
        }
        return result;
    }

    static byte[] strerror(int error) {
        return Util.toBytes(Descriptors.explain(error));
    }

    static boolean openatSupported() {
        return false;
    }

    static boolean birthtimeSupported() {
        return false;
    }

    static boolean xattrSupported() {
        return false;
    }

    static int access(UnixPath path, int mode) {
        return Descriptors.status(path.toString()) == null ? UnixConstants.ENOENT : 0;
    }

    static int stat2(UnixPath path, UnixFileAttributesPatch attributes) {
        Descriptors.Status status = Descriptors.status(path.toString());
        if (status == null) {
            return UnixConstants.ENOENT;
        }
        attributes.st_mode = status.isFolder() ? UnixConstants.S_IFDIR | 0755
                : (status.isFile() ? UnixConstants.S_IFREG : UnixConstants.S_IFCHR) | 0644;
        attributes.st_ino = status.inode();
        attributes.st_size = status.size();
        attributes.st_mtime_sec = status.modifiedNanos() / 1_000_000_000;
        return 0;
    }

    static void stat(UnixPath path, UnixFileAttributesPatch attributes) throws UnixException {
        checked(-stat2(path, attributes));
    }

    static void lstat(UnixPath path, UnixFileAttributesPatch attributes) throws UnixException {
        stat(path, attributes);
    }

    static byte[] realpath(UnixPath path) throws UnixException {
        checked(-access(path, 0));
        return Util.toBytes(path.normalize().toString());
    }

    static void mkdir(UnixPath path, int mode) throws UnixException {
        checked(Descriptors.createFolder(path.toString()));
    }

    static void rmdir(UnixPath path) throws UnixException {
        checked(Descriptors.remove(path.toString(), true));
    }

    static void unlink(UnixPath path) throws UnixException {
        checked(Descriptors.remove(path.toString(), false));
    }

    static void rename(UnixPath from, UnixPath to) throws UnixException {
        checked(Descriptors.rename(from.toString(), to.toString()));
    }

    static long opendir(UnixPath path) throws UnixException {
        int folder = checked(Descriptors.open(path.toString(), Descriptors.READ | Descriptors.FOLDER));
        LISTINGS.put(++lastListing, Descriptors.list(folder).iterator());
        return lastListing;
    }

    static byte[] readdir(long listing) {
        return LISTINGS.get(listing).hasNext() ? Util.toBytes(LISTINGS.get(listing).next()) : null;
    }

    static void closedir(long listing) {
        LISTINGS.remove(listing);
    }
}

final class UnixFileAttributesPatch {
    int st_mode;
    long st_ino;
    long st_size;
    long st_mtime_sec;
}

final class UnixFileSystem$FlagsPatch {}

abstract class UnixFileSystemPatch {
    private void copyFile(UnixPath from, UnixFileAttributes attributes, UnixPath to, UnixFileSystem$FlagsPatch flags,
            long cancellation) throws IOException {
        Files.write(to, Files.readAllBytes(from));
    }
}

abstract class UnixFileSystemProviderPatch {
    SeekableByteChannel newByteChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        int how = options.contains(StandardOpenOption.READ) ? Descriptors.READ : 0;
        if (options.contains(StandardOpenOption.WRITE) || options.contains(StandardOpenOption.APPEND)) {
            how |= Descriptors.WRITE
                    | (options.contains(StandardOpenOption.APPEND) ? Descriptors.APPEND : 0)
                    | (options.contains(StandardOpenOption.TRUNCATE_EXISTING) ? Descriptors.TRUNCATE : 0)
                    | (options.contains(StandardOpenOption.CREATE) ? Descriptors.CREATE : 0)
                    | (options.contains(StandardOpenOption.CREATE_NEW) ? Descriptors.CREATE | Descriptors.EXCLUSIVE
                            : 0);
        }
        int descriptor = Descriptors.open(path.toString(), how == 0 ? Descriptors.READ : how);
        if (descriptor < 0) {
            new UnixException(-descriptor).rethrowAsIOException(UnixPath.toUnixPath(path));
        }
        return new DescriptorChannel(descriptor);
    }
}
