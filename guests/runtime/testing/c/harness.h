// What the test frameworks for C and C++ share. A run is one test, and ends at its first failure.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// The arguments of the run: the test's file, and its name there.
extern const char *fuelgauge_test_file, *fuelgauge_test_name;
// The name of the region around the test. A submission cannot know it.
extern char fuelgauge_token[];

struct fuelgauge_test {
    const char *file;
    // Without a name, the function is given every run for its file.
    const char *name;
    // Whether the test was there to be run.
    int (*run)(void);
    struct fuelgauge_test *next;
};

void fuelgauge_add_test(struct fuelgauge_test *test);

// `order` is `expected first`, `either` or empty. Any text but `file` may be null.
__attribute__((noreturn)) void fuelgauge_fail(const char *file, int line, const char *order, const char *left,
                                              const char *right, const char *message);
__attribute__((noreturn)) void fuelgauge_pass(void);
void fuelgauge_returned(const char *json);

#ifdef __cplusplus
}
#endif
