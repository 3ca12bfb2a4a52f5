// WASI has no call that duplicates a descriptor. In the sandbox, opening `/dev/fd/N` does that.

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <wasi/api.h>

enum { ROOT_FOLDER = 3, MOST_DIGITS = 10 };

#define FOLDER "dev/fd/"

static int failure(__wasi_errno_t error) {
    errno = error;
    return -1;
}

static int duplicate(int original) {
    if (original < 0) return failure(EBADF);
    char path[sizeof FOLDER + MOST_DIGITS] = FOLDER;
    for (int index = MOST_DIGITS; index--; original /= 10) path[strlen(FOLDER) + index] = '0' + original % 10;
    __wasi_fd_t copy;
    __wasi_errno_t error = __wasi_path_open(ROOT_FOLDER, 0, path, 0, 0, 0, 0, &copy);
    return error ? failure(error) : copy;
}

// A descriptor can only be moved onto one that is open. A closed one is reached by taking all the free ones below it.
static int duplicate_as(int original, int wanted) {
    if (wanted < 0) return failure(EBADF);
    int copy = duplicate(original);
    if (copy < 0 || copy == wanted) return copy;
    if (!__wasi_fd_renumber(copy, wanted)) return wanted;
    int result = duplicate_as(original, wanted);
    (void)__wasi_fd_close(copy);
    return result < 0 ? failure(EBADF) : result;
}

[[gnu::weak]] int dup(int original) { return duplicate(original); }
[[gnu::weak]] int dup2(int original, int wanted) { return duplicate_as(original, wanted); }
