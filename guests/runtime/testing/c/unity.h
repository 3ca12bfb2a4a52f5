// The usual macros of Unity. `clang/testing/unity.rs` adds those on integers, and each form that has no message.
#pragma once

#include "harness.h"
#include <limits.h>
#include <math.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define FUELGAUGE_WHERE __FILE__, __LINE__
#define FUELGAUGE_PLACE const char *message, const char *file, int line
#define FUELGAUGE_CHECK static __attribute__((unused)) void

enum fuelgauge_style { FUELGAUGE_SIGNED, FUELGAUGE_UNSIGNED, FUELGAUGE_HEX, FUELGAUGE_CHAR };
enum fuelgauge_relation {
    FUELGAUGE_EQUAL,
    FUELGAUGE_NOT_EQUAL,
    FUELGAUGE_GREATER_THAN,
    FUELGAUGE_GREATER_OR_EQUAL,
    FUELGAUGE_LESS_THAN,
    FUELGAUGE_LESS_OR_EQUAL,
    FUELGAUGE_WITHIN
};

static int fuelgauge_unity_has_run __attribute__((unused));
// The index of the element that is being compared, or -1.
static long fuelgauge_element = -1;

FUELGAUGE_CHECK fuelgauge_mismatch(const char *expected, const char *got, FUELGAUGE_PLACE) {
    char text[512];
    snprintf(text, sizeof text, "at index %ld%s%s", fuelgauge_element, message ? ": " : "", message ? message : "");
    fuelgauge_fail(file, line, "expected first", expected, got, fuelgauge_element < 0 ? message : text);
}

FUELGAUGE_CHECK fuelgauge_truth(int holds, const char *expected, const char *got, FUELGAUGE_PLACE) {
    if (!holds) fuelgauge_mismatch(expected, got, message, file, line);
}

FUELGAUGE_CHECK fuelgauge_integers(enum fuelgauge_relation relation, enum fuelgauge_style style, unsigned long delta,
                                   long expected, long got, FUELGAUGE_PLACE) {
    const char *words[] = {"", "other than ", "more than ", "at least ", "less than ", "at most ", "about "};
    const char *formats[] = {"%s%ld", "%s%lu", "%s0x%lX", "%s'%c'"};
    int is_signed = style == FUELGAUGE_SIGNED || style == FUELGAUGE_CHAR;
    int is_less = is_signed ? got < expected : (unsigned long)got < (unsigned long)expected;
    int is_more = got != expected && !is_less;
    unsigned long distance = is_less ? (unsigned long)expected - got : (unsigned long)got - expected;
    int holds[] = {got == expected, got != expected, is_more, !is_less, is_less, !is_more, distance <= delta};
    char texts[2][48];
    if (holds[relation]) return;
    if (style == FUELGAUGE_CHAR && (got < ' ' || expected < ' ')) style = FUELGAUGE_SIGNED;
    snprintf(texts[0], sizeof *texts, formats[style], words[relation], expected);
    snprintf(texts[1], sizeof *texts, formats[style], "", got);
    fuelgauge_mismatch(texts[0], texts[1], message, file, line);
}

FUELGAUGE_CHECK fuelgauge_reals(double delta, double expected, double got, FUELGAUGE_PLACE) {
    char texts[2][32];
    if (expected == got || (isnan(expected) && isnan(got))) return;
    if (!isinf(expected) && fabs(expected - got) <= fabs(delta)) return;
    snprintf(texts[0], sizeof *texts, "%.15g", expected);
    snprintf(texts[1], sizeof *texts, "%.15g", got);
    fuelgauge_mismatch(texts[0], texts[1], message, file, line);
}

FUELGAUGE_CHECK fuelgauge_close_reals(double precision, double expected, double got, FUELGAUGE_PLACE) {
    fuelgauge_reals(precision * expected, expected, got, message, file, line);
}

FUELGAUGE_CHECK fuelgauge_strings(const char *expected, const char *got, size_t most, FUELGAUGE_PLACE) {
    char texts[2][512];
    int shown = most < 500 ? (int)most : 500;
    if (expected && got ? !strncmp(expected, got, most) : expected == got) return;
    snprintf(texts[0], sizeof *texts, expected ? "\"%.*s\"" : "NULL", shown, expected);
    snprintf(texts[1], sizeof *texts, got ? "\"%.*s\"" : "NULL", shown, got);
    fuelgauge_mismatch(texts[0], texts[1], message, file, line);
}

// Has `check` compare each `wanted` with its `given`. With a `step` of 0, every element is compared with the first.
#define FUELGAUGE_ARRAYS(type, expected, step, actual, count, message, check)                                          \
    do {                                                                                                               \
        type const *fuelgauge_wanted = (type const *)(expected), *fuelgauge_given = (type const *)(actual);            \
        long fuelgauge_count = (count);                                                                                \
        fuelgauge_truth(fuelgauge_count != 0, "elements to compare", "none", message, FUELGAUGE_WHERE);                \
        if (fuelgauge_wanted == fuelgauge_given) break;                                                                \
        fuelgauge_truth(fuelgauge_wanted && fuelgauge_given, "an array", "NULL", message, FUELGAUGE_WHERE);            \
        for (fuelgauge_element = 0; fuelgauge_element < fuelgauge_count; fuelgauge_element++) {                        \
            type wanted = fuelgauge_wanted[fuelgauge_element * step];                                                  \
            type given = fuelgauge_given[fuelgauge_element];                                                           \
            check;                                                                                                     \
        }                                                                                                              \
        fuelgauge_element = -1;                                                                                        \
    } while (0)

#define FUELGAUGE_INTEGERS(relation, style, type, delta, expected, actual, message)                                    \
    fuelgauge_integers(relation, style, delta, (long)(type)(expected), (long)(type)(actual), message, FUELGAUGE_WHERE)
#define FUELGAUGE_INTEGER_ARRAYS(style, type, expected, step, actual, count, message)                                  \
    FUELGAUGE_ARRAYS(type, expected, step, actual, count, message,                                                     \
                     FUELGAUGE_INTEGERS(FUELGAUGE_EQUAL, style, type, 0, wanted, given, message))

#define TEST_ASSERT_TRUE_MESSAGE(value, message) fuelgauge_truth(!!(value), "true", "false", message, FUELGAUGE_WHERE)
#define TEST_ASSERT_FALSE_MESSAGE(value, message) fuelgauge_truth(!(value), "false", "true", message, FUELGAUGE_WHERE)
#define TEST_ASSERT_MESSAGE TEST_ASSERT_TRUE_MESSAGE
#define TEST_ASSERT_UNLESS_MESSAGE TEST_ASSERT_FALSE_MESSAGE
#define TEST_ASSERT_NULL_MESSAGE(value, message)                                                                       \
    fuelgauge_truth(!(value), "NULL", "a pointer", message, FUELGAUGE_WHERE)
#define TEST_ASSERT_NOT_NULL_MESSAGE(value, message)                                                                   \
    fuelgauge_truth(!!(value), "a pointer", "NULL", message, FUELGAUGE_WHERE)
#define TEST_ASSERT_EMPTY_MESSAGE(value, message) TEST_ASSERT_FALSE_MESSAGE((value)[0], message)
#define TEST_ASSERT_NOT_EMPTY_MESSAGE(value, message) TEST_ASSERT_TRUE_MESSAGE((value)[0], message)

#define TEST_ASSERT_BITS_MESSAGE(mask, expected, actual, message)                                                      \
    FUELGAUGE_INTEGERS(FUELGAUGE_EQUAL, FUELGAUGE_HEX, long, 0, (mask) & (expected), (mask) & (actual), message)
#define TEST_ASSERT_BITS_HIGH_MESSAGE(mask, actual, message) TEST_ASSERT_BITS_MESSAGE(mask, -1l, actual, message)
#define TEST_ASSERT_BITS_LOW_MESSAGE(mask, actual, message) TEST_ASSERT_BITS_MESSAGE(mask, 0, actual, message)
#define TEST_ASSERT_BIT_HIGH_MESSAGE(bit, actual, message) TEST_ASSERT_BITS_HIGH_MESSAGE(1ul << (bit), actual, message)
#define TEST_ASSERT_BIT_LOW_MESSAGE(bit, actual, message) TEST_ASSERT_BITS_LOW_MESSAGE(1ul << (bit), actual, message)

#define TEST_ASSERT_FLOAT_WITHIN_MESSAGE(delta, expected, actual, message)                                             \
    fuelgauge_reals((float)(delta), (float)(expected), (float)(actual), message, FUELGAUGE_WHERE)
#define TEST_ASSERT_DOUBLE_WITHIN_MESSAGE(delta, expected, actual, message)                                            \
    fuelgauge_reals(delta, expected, actual, message, FUELGAUGE_WHERE)
#define TEST_ASSERT_EQUAL_FLOAT_MESSAGE(expected, actual, message)                                                     \
    fuelgauge_close_reals(1e-5, (float)(expected), (float)(actual), message, FUELGAUGE_WHERE)
#define TEST_ASSERT_EQUAL_DOUBLE_MESSAGE(expected, actual, message)                                                    \
    fuelgauge_close_reals(1e-12, expected, actual, message, FUELGAUGE_WHERE)
#define TEST_ASSERT_EQUAL_FLOAT_ARRAY_MESSAGE(expected, actual, count, message)                                        \
    FUELGAUGE_ARRAYS(float, expected, 1, actual, count, message,                                                       \
                     TEST_ASSERT_EQUAL_FLOAT_MESSAGE(wanted, given, message))
#define TEST_ASSERT_EQUAL_DOUBLE_ARRAY_MESSAGE(expected, actual, count, message)                                       \
    FUELGAUGE_ARRAYS(double, expected, 1, actual, count, message,                                                      \
                     TEST_ASSERT_EQUAL_DOUBLE_MESSAGE(wanted, given, message))
#define TEST_ASSERT_FLOAT_IS_NAN_MESSAGE(actual, message) TEST_ASSERT_EQUAL_FLOAT_MESSAGE(NAN, actual, message)
#define TEST_ASSERT_DOUBLE_IS_NAN_MESSAGE(actual, message) TEST_ASSERT_EQUAL_DOUBLE_MESSAGE(NAN, actual, message)
#define TEST_ASSERT_FLOAT_IS_INF_MESSAGE(actual, message) TEST_ASSERT_EQUAL_FLOAT_MESSAGE(INFINITY, actual, message)
#define TEST_ASSERT_DOUBLE_IS_INF_MESSAGE(actual, message) TEST_ASSERT_EQUAL_DOUBLE_MESSAGE(INFINITY, actual, message)

#define TEST_ASSERT_EQUAL_STRING_LEN_MESSAGE(expected, actual, length, message)                                        \
    fuelgauge_strings((const char *)(expected), (const char *)(actual), length, message, FUELGAUGE_WHERE)
#define TEST_ASSERT_EQUAL_STRING_MESSAGE(expected, actual, message)                                                    \
    TEST_ASSERT_EQUAL_STRING_LEN_MESSAGE(expected, actual, SIZE_MAX, message)
#define TEST_ASSERT_EQUAL_STRING_ARRAY_MESSAGE(expected, actual, count, message)                                       \
    FUELGAUGE_ARRAYS(fuelgauge_text, expected, 1, actual, count, message,                                              \
                     TEST_ASSERT_EQUAL_STRING_MESSAGE(wanted, given, message))
typedef const char *fuelgauge_text;

#define TEST_ASSERT_EQUAL_MEMORY_MESSAGE(expected, actual, size, message)                                              \
    FUELGAUGE_INTEGER_ARRAYS(FUELGAUGE_HEX, uint8_t, expected, 1, actual, size, message)
#define TEST_ASSERT_EQUAL_MEMORY_ARRAY_MESSAGE(expected, actual, size, count, message)                                 \
    TEST_ASSERT_EQUAL_MEMORY_MESSAGE(expected, actual, (size) * (count), message)

#define TEST_FAIL_MESSAGE(message) fuelgauge_fail(FUELGAUGE_WHERE, "", NULL, NULL, message)
#define TEST_FAIL() TEST_FAIL_MESSAGE("the test failed")
#define TEST_PASS() fuelgauge_pass()
#define TEST_PASS_MESSAGE(message) fuelgauge_pass()
#define TEST_MESSAGE(message) puts(message)
// A test that has one of these is run only if the problem asks for that.
#define TEST_IGNORE() ((void)0)
#define TEST_IGNORE_MESSAGE(message) ((void)0)

#define UNITY_BEGIN() ((void)0)
#define UNITY_END() 0
#define UnityBegin(file) ((void)0)
#define UnityEnd() 0

#define FUELGAUGE_RUN_TEST(test, ...)                                                                                  \
    do {                                                                                                               \
        if (strcmp(#test, fuelgauge_test_name)) break;                                                                 \
        if (setUp) setUp();                                                                                            \
        test();                                                                                                        \
        if (tearDown) tearDown();                                                                                      \
        fuelgauge_unity_has_run = 1;                                                                                   \
    } while (0)
#define RUN_TEST(...) FUELGAUGE_RUN_TEST(__VA_ARGS__, 0)

// A file need not define them.
void setUp(void) __attribute__((weak));
void tearDown(void) __attribute__((weak));
