// Temporary files. They live in `/tmp`, which is made when a program first names it, so others see no such folder.

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wasi/api.h>

enum { ROOT_FOLDER = 3, NAME_LETTERS = 6 };

#define PATTERN "/tmp/tmpXXXXXX"

void __make_tmp_if_named(const char *path) {
    static bool is_made;
    if (is_made || strncmp(path, "/tmp", 4) || (path[4] && path[4] != '/')) return;
    is_made = true;
    (void)__wasi_path_create_directory(ROOT_FOLDER, "tmp");
}

// musl's `mkstemp` and its kin call this to fill in a pattern. No other process can guess the name, so counting will do.
char *__randname(char *letters) {
    static unsigned count;
    unsigned rest = count++;
    for (int index = NAME_LETTERS; index--; rest /= 26) letters[index] = 'a' + rest % 26;
    return letters;
}

[[gnu::weak]] char *tmpnam(char *name) {
    static char shared[L_tmpnam];
    return mktemp(strcpy(name ? name : shared, PATTERN));
}

[[gnu::weak]] FILE *tmpfile(void) {
    char name[] = PATTERN;
    int file = mkstemp(name);
    if (file < 0) return NULL;
    unlink(name);
    return fdopen(file, "w+");
}
