// There is no shell. The commands with which students tend their console do nothing, and the rest fail.

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

int system(const char *command) {
    static const char harmless[][6] = {"pause", "cls", "clear", "color", "chcp", "title", "mode"};
    if (!command) return 0;
    for (size_t index = 0; index < sizeof harmless / sizeof *harmless; index++)
        if (!strncasecmp(command, harmless[index], strlen(harmless[index]))) return 0;
    errno = ENOSYS;
    return -1;
}
