// x87's 80-bit format, and the slow routines of Zig's compiler_rt that handle every case of it.
#pragma once

#include <stdint.h>

enum : uint32_t { BIAS = 0x3fff, EXPONENT_MASK = 0x7fff, SIGN = 0x8000 };

#define LEADING_BIT ((uint64_t)1 << 63)
#define INLINE [[gnu::always_inline]] static inline

// The significand has its leading bit written out. This is also how compiler_rt takes and gives a number.
typedef struct {
    uint64_t significand;
    uint16_t sign_and_exponent;
} Parts;

typedef union {
    long double value;
    Parts parts;
} Pun;

INLINE Parts parts_of(long double value) { return (Pun){value}.parts; }
INLINE long double value_of(Parts parts) { return (Pun){.parts = parts}.value; }

INLINE long double number(uint32_t sign_and_exponent, uint64_t significand) {
    return value_of((Parts){significand, sign_and_exponent});
}

INLINE uint32_t exponent_of(Parts parts) { return parts.sign_and_exponent & EXPONENT_MASK; }
INLINE bool is_zero(Parts parts) { return !exponent_of(parts) && !parts.significand; }
INLINE bool is_nan(Parts parts) { return exponent_of(parts) == EXPONENT_MASK && parts.significand << 1; }

// An invalid operation on x87 gives a NaN whose sign is set, and `printf` shows that sign.
INLINE long double native_nan(Parts first, Parts second) {
    return is_nan(first) ? value_of(first) : is_nan(second) ? value_of(second) : number(SIGN | EXPONENT_MASK, 3ull << 62);
}

INLINE long double with_native_nan(Parts result, Parts first, Parts second) {
    return is_nan(result) ? native_nan(first, second) : value_of(result);
}

// What `arithmetic.c` leaves to `rare_cases.c`.
#define RARE [[gnu::cold, gnu::const]]
RARE long double __x87_rare_sum(long double, long double), __x87_rare_product(long double, long double);
RARE long double __x87_rare_quotient(long double, long double), __x87_rare_root(long double);
RARE long double __x87_rare_from_double(double);
RARE double __x87_rare_to_double(long double);
