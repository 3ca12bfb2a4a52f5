// `long double` is IEEE binary128, worked in software. These are its commonest operations, rounded to nearest as the
// standard says, and written for WebAssembly's wide multiplication. They take the place of the compiler's own.

#include <stdint.h>

typedef unsigned __int128 Wide;

enum { FRACTION_BITS = 112, BIAS = 0x3fff, SPECIAL = 0x7fff };

#define ONE ((Wide)1 << FRACTION_BITS)
#define SIGN ((Wide)1 << 127)
#define INFINITE ((Wide)SPECIAL << FRACTION_BITS)
#define NOT_A_NUMBER (INFINITE | ONE >> 1)
#define INLINE [[gnu::always_inline]] static inline
#define RARE [[gnu::noinline, gnu::cold]] static

INLINE Wide bits_of(long double value) { return (union { long double value; Wide bits; }){value}.bits; }
INLINE long double value_of(Wide bits) { return (union { Wide bits; long double value; }){bits}.value; }
INLINE uint64_t high(Wide bits) { return bits >> 64; }
INLINE int exponent_of(Wide bits) { return high(bits) >> 48 & SPECIAL; }
INLINE bool is_normal(Wide bits) { return (unsigned)exponent_of(bits) - 1 < SPECIAL - 1; }
INLINE int leading_zeros(Wide bits) { return high(bits) ? __builtin_clzll(high(bits)) : 64 + __builtin_clzll(bits); }

// Whatever is shifted out leaves its mark in the last bit.
INLINE Wide shifted_down(Wide bits, unsigned by) {
    uint64_t top = high(bits), low = bits;
    if (by < 64) return (Wide)(top >> by) << 64 | top << 1 << (63 - by) | low >> by | (low << 1 << (63 - by) != 0);
    return by < 128 ? top >> (by - 64) | ((top << 1 << (127 - by) | low) != 0) : bits != 0;
}

INLINE Wide shifted_up(Wide bits, unsigned by) {
    uint64_t top = high(bits), low = bits;
    return by < 64 ? (Wide)(top << by | low >> 1 >> (63 - by)) << 64 | low << by : (Wide)(low << (by - 64)) << 64;
}

// `digits` has its leading bit three places above `ONE`.
INLINE long double packed(Wide sign, int exponent, Wide digits) {
    // The leading bit adds one to the exponent, and so does a carry out of the rounding.
    digits = (digits + (3 + ((uint64_t)digits >> 3 & 1))) >> 3;
    return value_of((Wide)(high(sign) + ((uint64_t)(exponent - 1) << 48) + high(digits)) << 64 | (uint64_t)digits);
}

RARE long double out_of_range(Wide sign, int exponent, Wide digits) {
    return exponent > 0 ? value_of(sign | INFINITE) : packed(sign, 1, shifted_down(digits, 1 - exponent));
}

INLINE long double rounded(Wide sign, int exponent, Wide digits) {
    return (unsigned)exponent - 1 < SPECIAL - 1 ? packed(sign, exponent, digits) : out_of_range(sign, exponent, digits);
}

typedef struct {
    Wide digits;
    int exponent;
} Parts;

// Of a finite number that is not zero, with the leading bit at `ONE`.
INLINE Parts parts_of_normal(Wide bits) { return (Parts){(bits & (ONE - 1)) | ONE, exponent_of(bits)}; }

INLINE Parts parts_of(Wide bits) {
    if (exponent_of(bits)) return parts_of_normal(bits);
    int shift = leading_zeros(bits & ~SIGN) - 15;
    return (Parts){shifted_up(bits & ~SIGN, shift), 1 - shift};
}

// `large` has the larger exponent, and gives the sign.
INLINE long double sum_of_parts(Wide sign, bool subtracts, Parts large, Parts small) {
    Wide digits = large.digits << 3, other = shifted_down(small.digits << 3, large.exponent - small.exponent);
    if (subtracts) {
        if (!(digits -= other)) return value_of(0);
        if (high(digits) >> 63) digits = -digits, sign ^= SIGN;
        if (!(digits & ONE << 3)) {
            int shift = leading_zeros(digits) - 12;
            digits = shifted_up(digits, shift), large.exponent -= shift;
        }
    } else if ((digits += other) & ONE << 4) {
        digits = digits >> 1 | (digits & 1), large.exponent++;
    }
    return rounded(sign, large.exponent, digits);
}

RARE long double odd_sum(Wide a, Wide b) {
    if ((a & ~SIGN) < (b & ~SIGN)) return odd_sum(b, a);
    if ((a & ~SIGN) >= INFINITE) return value_of((a & ~SIGN) > INFINITE || (a ^ b) == SIGN ? NOT_A_NUMBER : a);
    if (!(b & ~SIGN)) return value_of(a & ~SIGN ? a : a & b);
    return sum_of_parts(a & SIGN, (a ^ b) & SIGN, parts_of(a), parts_of(b));
}

INLINE long double sum(Wide a, Wide b) {
    if (!is_normal(a) || !is_normal(b)) return odd_sum(a, b);
    Wide large = exponent_of(a) < exponent_of(b) ? b : a, small = a ^ b ^ large;
    return sum_of_parts(large & SIGN, high(a ^ b) >> 63, parts_of_normal(large), parts_of_normal(small));
}

long double __addtf3(long double a, long double b) { return sum(bits_of(a), bits_of(b)); }
long double __subtf3(long double a, long double b) { return sum(bits_of(a), bits_of(b) ^ SIGN); }

INLINE long double product(Wide sign, Parts x, Parts y) {
    // Shifted so that the upper half of the product has its leading bit three or four places above `ONE`.
    Wide p = x.digits << 10, q = y.digits << 9, low = (Wide)(uint64_t)p * (uint64_t)q;
    Wide middle = (Wide)high(p) * (uint64_t)q + (Wide)high(q) * (uint64_t)p + high(low);
    Wide digits = ((Wide)high(p) * high(q) + high(middle)) | (((uint64_t)middle | (uint64_t)low) != 0);
    int exponent = x.exponent + y.exponent - BIAS;
    if (digits & ONE << 4) digits = digits >> 1 | (digits & 1), exponent++;
    return rounded(sign, exponent, digits);
}

RARE long double odd_product(Wide sign, Wide a, Wide b) {
    if (a >= INFINITE || b >= INFINITE) return value_of(a > INFINITE || b > INFINITE || !a || !b ? NOT_A_NUMBER : sign | INFINITE);
    return a && b ? product(sign, parts_of(a), parts_of(b)) : value_of(sign);
}

long double __multf3(long double first, long double second) {
    Wide a = bits_of(first), b = bits_of(second), sign = (a ^ b) & SIGN;
    if (!is_normal(a) || !is_normal(b)) return odd_product(sign, a & ~SIGN, b & ~SIGN);
    return product(sign, parts_of_normal(a), parts_of_normal(b));
}

// The next `bits` of a quotient, from a reciprocal that is never too large. The rest stays below twice the divisor.
INLINE uint64_t quotient_bits(Wide *rest, Wide divisor, uint64_t reciprocal, int bits) {
    uint64_t next = (Wide)(uint64_t)(*rest >> 50) * reciprocal >> (126 - bits);
    *rest = (*rest << bits) - next * divisor;
    return next;
}

INLINE long double quotient(Wide sign, Parts x, Parts y) {
    // A double gives 48 bits of 2^126 over the divisor's top, and one step of Newton's method the rest.
    uint64_t top = (uint64_t)(y.digits >> 50) + 1;
    uint64_t reciprocal = (uint64_t)(int64_t)(0x1.ffffffffffff8p122 / (double)(int64_t)(top >> 1)) << 2;
    reciprocal += (Wide)(uint64_t)((((Wide)1 << 126) - (Wide)top * reciprocal) >> 16) * reciprocal >> 110;
    Wide rest = x.digits, digits = (Wide)quotient_bits(&rest, y.digits, reciprocal, 58) << 58;
    digits += quotient_bits(&rest, y.digits, reciprocal, 58);
    Wide beyond = rest - y.digits;
    if (!(high(beyond) >> 63)) rest = beyond, digits++;
    int exponent = x.exponent - y.exponent + BIAS - 1;
    if (digits & ONE << 4) digits = digits >> 1 | (digits & 1), exponent++;
    return rounded(sign, exponent, digits | (rest != 0));
}

RARE long double odd_quotient(Wide sign, Wide a, Wide b) {
    if (a > INFINITE || b > INFINITE || (a == b && (!a || a == INFINITE))) return value_of(NOT_A_NUMBER);
    if (a == INFINITE || !b) return value_of(sign | INFINITE);
    return b == INFINITE || !a ? value_of(sign) : quotient(sign, parts_of(a), parts_of(b));
}

long double __divtf3(long double first, long double second) {
    Wide a = bits_of(first), b = bits_of(second), sign = (a ^ b) & SIGN;
    if (!is_normal(a) || !is_normal(b)) return odd_quotient(sign, a & ~SIGN, b & ~SIGN);
    return quotient(sign, parts_of_normal(a), parts_of_normal(b));
}

INLINE long double from_integer(bool is_negative, uint64_t value) {
    if (!value) return value_of(0);
    uint64_t size = is_negative ? -value : value, zeros = __builtin_clzll(size), digits = size << zeros;
    uint64_t top = (uint64_t)is_negative << 63 | (((BIAS + 62 - zeros) << 48) + (digits >> 15));
    return value_of((Wide)top << 64 | digits << 49);
}

long double __floatsitf(int32_t value) { return from_integer(value < 0, value); }
long double __floatditf(int64_t value) { return from_integer(value < 0, value); }
long double __floatunsitf(uint32_t value) { return from_integer(false, value); }
long double __floatunditf(uint64_t value) { return from_integer(false, value); }
