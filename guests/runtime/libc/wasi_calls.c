// The WASI calls whose arguments hold pointers or sizes. In memory those have 32 bits for the host and 64 for us.
// libc's own version of each is renamed to `narrow_NAME`, and is given what the host expects.

#include <wasi/api.h>

typedef struct {
    uint32_t address, length;
} HostBuffer;

// Linux refuses more than this in one call.
enum { MOST_BUFFERS = 1024 };

// A wild address or length stays out of reach, and so the host reports it.
static uint32_t narrowed(uintptr_t value) { return value > UINT32_MAX ? UINT32_MAX : value; }

#define TRANSFER(name, Buffer, parameters, ...) \
    __wasi_errno_t __narrow_##name(__wasi_fd_t, const HostBuffer *, size_t UNPACKED parameters, __wasi_size_t *); \
    __wasi_errno_t __wasi_##name(__wasi_fd_t file, const Buffer *buffers, size_t count UNPACKED parameters, __wasi_size_t *done) { \
        if (count > MOST_BUFFERS) return __WASI_ERRNO_INVAL; \
        HostBuffer packed[count + 1]; \
        for (size_t index = 0; index < count; index++) \
            packed[index] = (HostBuffer){narrowed((uintptr_t)buffers[index].buf), narrowed(buffers[index].buf_len)}; \
        *done = 0; \
        return __narrow_##name(file, packed, count __VA_OPT__(, __VA_ARGS__), done); \
    }
#define UNPACKED(...) __VA_OPT__(, __VA_ARGS__)

TRANSFER(fd_read, __wasi_iovec_t, ())
TRANSFER(fd_write, __wasi_ciovec_t, ())
TRANSFER(fd_pread, __wasi_iovec_t, (__wasi_filesize_t offset), offset)
TRANSFER(fd_pwrite, __wasi_ciovec_t, (__wasi_filesize_t offset), offset)

// The host writes only the lower half of a size, so each is cleared first.

typeof(__wasi_fd_readdir) __narrow_fd_readdir;
typeof(__wasi_path_readlink) __narrow_path_readlink;
typeof(__wasi_poll_oneoff) __narrow_poll_oneoff;

__wasi_errno_t __wasi_fd_readdir(__wasi_fd_t folder, uint8_t *buffer, __wasi_size_t room, __wasi_dircookie_t cookie, __wasi_size_t *used) {
    *used = 0;
    return __narrow_fd_readdir(folder, buffer, room, cookie, used);
}

__wasi_errno_t __wasi_path_readlink(__wasi_fd_t folder, const char *path, uint8_t *buffer, __wasi_size_t room, __wasi_size_t *used) {
    *used = 0;
    return __narrow_path_readlink(folder, path, buffer, room, used);
}

__wasi_errno_t __wasi_poll_oneoff(const __wasi_subscription_t *awaited, __wasi_event_t *events, __wasi_size_t count, __wasi_size_t *happened) {
    *happened = 0;
    return __narrow_poll_oneoff(awaited, events, count, happened);
}

// The host fills the first half of the list with 32-bit pointers. Widening them from the last overwrites none too
// early. Callers ask for the sizes first, to make room for the list.
#define STRING_LIST(name) \
    typeof(__wasi_##name##_sizes_get) __narrow_##name##_sizes_get; \
    typeof(__wasi_##name##_get) __narrow_##name##_get; \
    static size_t name##_count; \
    __wasi_errno_t __wasi_##name##_sizes_get(__wasi_size_t *count, __wasi_size_t *size) { \
        *count = *size = 0; \
        __wasi_errno_t error = __narrow_##name##_sizes_get(count, size); \
        name##_count = *count; \
        return error; \
    } \
    __wasi_errno_t __wasi_##name##_get(uint8_t **list, uint8_t *text) { \
        __wasi_errno_t error = __narrow_##name##_get(list, text); \
        for (size_t index = name##_count; index--;) list[index] = (uint8_t *)(uintptr_t)((uint32_t *)list)[index]; \
        return error; \
    }

STRING_LIST(args)
STRING_LIST(environ)
