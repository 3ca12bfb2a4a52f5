// Runs the test that the arguments name, and writes the file that `toolchain/testing/outcome.rs` reads.

#include "harness.h"
#include <fuelgauge.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *fuelgauge_test_file, *fuelgauge_test_name;
char fuelgauge_token[FUELGAUGE_NAME_LENGTH + 1];

static struct fuelgauge_test *tests;
static const char *returned;

// This runs before any constructor of the submission's.
__attribute__((constructor(101))) static void take_token(void) {
    FILE *file = fopen("/.fuelgauge-token", "r");
    if (!file || !fgets(fuelgauge_token, sizeof fuelgauge_token, file)) abort();
    fclose(file);
    remove("/.fuelgauge-token");
}

static void write_outcome(const char *status, const char *place, const char *order, const char *left, const char *right,
                          const char *message) {
    const char *fields[] = {fuelgauge_token, status, place, "", order, left, right, message};
    FILE *file = fopen("/.fuelgauge-outcome", "w");
    size_t index;
    for (index = 0; file && index < sizeof fields / sizeof *fields; index++) {
        fputs(fields[index] ? fields[index] : "", file);
        fputc(0, file);
    }
    if (!file || fclose(file)) abort();
}

void fuelgauge_add_test(struct fuelgauge_test *test) {
    test->next = tests;
    tests = test;
}

void fuelgauge_fail(const char *file, int line, const char *order, const char *left, const char *right,
                    const char *message) {
    char place[1024];
    snprintf(place, sizeof place, "%s:%d", file, line);
    write_outcome("failed", place, order, left, right, message);
    fflush(NULL);
    _Exit(1);
}

void fuelgauge_pass(void) {
    write_outcome("passed", NULL, NULL, NULL, NULL, NULL);
    exit(0);
}

void fuelgauge_returned(const char *json) { returned = json; }

int main(int count, char **arguments) {
    struct fuelgauge_test *test;
    int has_run = 0;
    if (count < 3) abort();
    fuelgauge_test_file = arguments[1];
    fuelgauge_test_name = arguments[2];
    for (test = tests; test; test = test->next)
        if (!strcmp(test->file, fuelgauge_test_file) && (!test->name || !strcmp(test->name, fuelgauge_test_name)))
            has_run |= test->run();
    write_outcome(has_run ? "passed" : "missing", NULL, NULL, NULL, returned, NULL);
    return 0;
}
