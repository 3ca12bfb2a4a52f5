// What an interpreter needs of the guest runtime.
#pragma once

#include "live_bytes.h"
#include <stdint.h>
#include <unistd.h>
#include <wasi/libc-environ.h>

extern char __stack_high;

// Tells the host that a request was too large even to make.
void __fuelgauge_wanted_too_much(void);

// Writes all data and heap to standard output and exits. The host makes of it a module that starts from there.
static inline _Noreturn void write_snapshot(void) {
    __wasilibc_deinitialize_environ();
    __fuelgauge_live_bytes = (struct LiveBytes){};
    size_t size = (__builtin_wasm_memory_size(0) << 16) - (uintptr_t)&__stack_high;
    _exit(write(STDOUT_FILENO, &__stack_high, size) != (ssize_t)size);
}
