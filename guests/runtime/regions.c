// The sandbox's half of fuelgauge.h. Each mark is one write to a device, which the host stamps with the fuel used.
// In another WASI runtime the device is missing, and marks do nothing.

#include "include/fuelgauge.h"
#include <stddef.h>
#include <wasi/api.h>

enum { ROOT_FOLDER = 3, MOST_DIGITS = 10 };

size_t __fuelgauge_heap_handed_out(void);

unsigned long coreleft(void) {
    size_t used = __fuelgauge_heap_handed_out();
    return used < FUELGAUGE_CORE ? FUELGAUGE_CORE - used : 0;
}

static void mark(char sign, const char *name) {
    static __wasi_fd_t device = -1;
    if (device < 0 && __wasi_path_open(ROOT_FOLDER, 0, "dev/fuelgauge", 0, __WASI_RIGHTS_FD_WRITE, 0, 0, &device)) return;
    char text[1 + MOST_DIGITS + 1 + FUELGAUGE_NAME_LENGTH], *start = text + 1 + MOST_DIGITS, *end = start;
    for (*end++ = ' '; *name && end < text + sizeof text;) *end++ = *name++;
    size_t heap = __fuelgauge_heap_handed_out();
    do *--start = '0' + heap % 10;
    while (heap /= 10);
    *--start = sign;
    __wasi_size_t written;
    (void)__wasi_fd_write(device, &(__wasi_ciovec_t){(uint8_t *)start, end - start}, 1, &written);
}

void fuelgauge_begin(const char *name) { mark('+', name); }
void fuelgauge_end(const char *name) { mark('-', name); }
