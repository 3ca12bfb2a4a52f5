// Says what kind of fault an access is, and records it for the host.

#include "shadow.h"
#include <wasi/api.h>

enum { ROOT_FOLDER = 3, STATUS_OF_FAULT = 1 };

const char *__fuelgauge_site;

// The program's own streams and the checked string functions are not to be used here.
static void write_field(const char *text, size_t most) {
    static __wasi_fd_t file = -1;
    if (file < 0 && __wasi_path_open(ROOT_FOLDER, 0, ".fuelgauge-memory", __WASI_OFLAGS_CREAT | __WASI_OFLAGS_TRUNC,
                                     __WASI_RIGHTS_FD_WRITE, 0, 0, &file))
        __builtin_trap();
    size_t length = 0;
    while (text && length < most && text[length]) length++;
    __wasi_size_t written;
    (void)__wasi_fd_write(file, (__wasi_ciovec_t[]){{(uint8_t *)text, length}, {(uint8_t *)"", 1}}, 2, &written);
}

static void write_number(size_t number) {
    char digits[24], *start = digits + sizeof digits;
    do *--start = '0' + number % 10;
    while (number /= 10);
    write_field(start, digits + sizeof digits - start);
}

// `toolchain/memory_check/findings.rs` reads these fields.
void __fuelgauge_record(const char *kind, const char *action, size_t count, uintptr_t address, Object object) {
    const char *texts[] = {kind, action, __fuelgauge_site, object.allocated_at, object.freed_at};
    for (size_t index = 0; index < sizeof texts / sizeof *texts; index++) write_field(texts[index], SIZE_MAX);
    write_field(object.name, object.name_length);
    size_t numbers[] = {count, address, object.start, object.size};
    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++) write_number(numbers[index]);
}

void __fuelgauge_fault(const char *kind, const char *action, size_t count, uintptr_t address, Object object) {
    __fuelgauge_record(kind, action, count, address, object);
    __wasi_proc_exit(STATUS_OF_FAULT);
}

static bool is_forbidden(uintptr_t address) {
    int8_t shadow = *shadow_of(address);
    return shadow && (int8_t)(address % GRANULE) >= shadow;
}

[[noreturn]] static void report_access(uintptr_t start, size_t size, bool is_write) {
    const char *action = is_write ? "write" : "read";
    uintptr_t address = start;
    while (address - start < size && !is_forbidden(address)) address++;
    // No object has an address of more than 32 bits, so the check has read something that is not shadow.
    if (start >> 32 || address - start == size) __fuelgauge_fault("wild_pointer", action, size, start, (Object){});
    uint8_t *shadow = shadow_of(address);
    switch (*shadow < GRANULE ? shadow[1] : *shadow) {
    case FREED_BLOCK: __fuelgauge_fault("use_after_free", action, size, address, __fuelgauge_block_near(address));
    case AROUND_BLOCK: __fuelgauge_fault("heap_overflow", action, size, address, __fuelgauge_block_near(address));
    case AFTER_GLOBAL: __fuelgauge_fault("global_overflow", action, size, address, __fuelgauge_global_near(address));
    case ENDED_SCOPE: __fuelgauge_fault("use_after_scope", action, size, address, __fuelgauge_variable_near(address));
    case RETURNED_FRAME:
        __fuelgauge_fault("use_after_return", action, size, address, __fuelgauge_variable_near(address));
    case BEFORE_ALLOCA:
    case AFTER_ALLOCA: __fuelgauge_fault("stack_overflow", action, size, address, (Object){});
    default: __fuelgauge_fault("stack_overflow", action, size, address, __fuelgauge_variable_near(address));
    }
}

void __fuelgauge_check_range(const void *start, size_t size, bool is_write) {
    if (!size) return;
    uintptr_t first = (uintptr_t)start, last = first + size - 1;
    if (last >> 32 || last < first) report_access(first, size, is_write);
    const uint8_t *shadow = shadow_of(first), *end = shadow_of(last);
    uint64_t marks = 0;
    for (uint64_t word; shadow + sizeof word <= end; shadow += sizeof word) {
        __builtin_memcpy(&word, shadow, sizeof word);
        marks |= word;
    }
    while (shadow < end) marks |= *shadow++;
    if (marks || is_forbidden(last)) report_access(first, size, is_write);
}

// LLVM calls the first two where its own check has failed, and the others from a function too large for inline checks.
#define ACCESS(size)                                                                                                   \
    void __asan_report_load##size(uintptr_t address) { report_access(address, size, false); }                          \
    void __asan_report_store##size(uintptr_t address) { report_access(address, size, true); }                          \
    void __asan_load##size(void *address) { __fuelgauge_check_range(address, size, false); }                           \
    void __asan_store##size(void *address) { __fuelgauge_check_range(address, size, true); }

ACCESS(1)
ACCESS(2)
ACCESS(4)
ACCESS(8)
ACCESS(16)

void __asan_report_load_n(uintptr_t address, size_t size) { report_access(address, size, false); }
void __asan_report_store_n(uintptr_t address, size_t size) { report_access(address, size, true); }
void __asan_loadN(void *address, size_t size) { __fuelgauge_check_range(address, size, false); }
void __asan_storeN(void *address, size_t size) { __fuelgauge_check_range(address, size, true); }
