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

// `digits` has its leading bit three places above `ONE`.
INLINE long double rounded(Wide sign, int exponent, Wide digits) {
    if (__builtin_expect((unsigned)exponent - 1 >= SPECIAL - 1, 0)) {
        if (exponent > 0) return value_of(sign | INFINITE);
        digits = shifted_down(digits, 1 - exponent);
        exponent = 1;
    }
    // The leading bit adds one to the exponent, and so does a carry out of the rounding.
    return value_of(sign + ((Wide)(exponent - 1) << FRACTION_BITS) + ((digits + 3 + ((uint64_t)digits >> 3 & 1)) >> 3));
}

typedef struct {
    Wide digits;
    int exponent;
} Parts;

// Of a finite number that is not zero, with the leading bit at `ONE`.
INLINE Parts parts_of(Wide bits) {
    Parts parts = {bits & (ONE - 1), exponent_of(bits)};
    if (__builtin_expect(parts.exponent, 1)) return (Parts){parts.digits | ONE, parts.exponent};
    int shift = leading_zeros(parts.digits) - 15;
    return (Parts){parts.digits << shift, 1 - shift};
}

INLINE long double sum(Wide a, Wide b) {
    if ((a & ~SIGN) < (b & ~SIGN)) {
        Wide held = a;
        a = b, b = held;
    }
    if (__builtin_expect(!is_normal(a) || !is_normal(b), 0)) {
        if ((a & ~SIGN) >= INFINITE) return value_of((a & ~SIGN) > INFINITE || (a ^ b) == SIGN ? NOT_A_NUMBER : a);
        if (!(b & ~SIGN)) return value_of(a & ~SIGN ? a : a & b);
    }
    Parts large = parts_of(a), small = parts_of(b);
    Wide digits = large.digits << 3, other = shifted_down(small.digits << 3, large.exponent - small.exponent);
    if ((a ^ b) & SIGN) {
        if (!(digits -= other)) return value_of(0);
        if (!(digits & ONE << 3)) {
            int shift = leading_zeros(digits) - 12;
            digits <<= shift, large.exponent -= shift;
        }
    } else if ((digits += other) & ONE << 4) {
        digits = digits >> 1 | (digits & 1), large.exponent++;
    }
    return rounded(a & SIGN, large.exponent, digits);
}

long double __addtf3(long double a, long double b) { return sum(bits_of(a), bits_of(b)); }
long double __subtf3(long double a, long double b) { return sum(bits_of(a), bits_of(b) ^ SIGN); }

long double __multf3(long double first, long double second) {
    Wide a = bits_of(first), b = bits_of(second), sign = (a ^ b) & SIGN;
    if (__builtin_expect(!is_normal(a) || !is_normal(b), 0)) {
        a &= ~SIGN, b &= ~SIGN;
        if (a >= INFINITE || b >= INFINITE) return value_of(a > INFINITE || b > INFINITE || !a || !b ? NOT_A_NUMBER : sign | INFINITE);
        if (!a || !b) return value_of(sign);
    }
    Parts x = parts_of(a), y = parts_of(b);
    // Shifted so that the upper half of the product has its leading bit three or four places above `ONE`.
    Wide p = x.digits << 10, q = y.digits << 9, low = (Wide)(uint64_t)p * (uint64_t)q;
    Wide middle = (Wide)high(p) * (uint64_t)q + (Wide)high(q) * (uint64_t)p + high(low);
    Wide digits = ((Wide)high(p) * high(q) + high(middle)) | (((uint64_t)middle | (uint64_t)low) != 0);
    int exponent = x.exponent + y.exponent - BIAS;
    if (digits & ONE << 4) digits = digits >> 1 | (digits & 1), exponent++;
    return rounded(sign, exponent, digits);
}

// The next `bits` of a quotient, from a reciprocal that is never too large. The rest stays below twice the divisor.
INLINE uint64_t quotient_bits(Wide *rest, Wide divisor, uint64_t reciprocal, int bits) {
    uint64_t quotient = (Wide)(uint64_t)(*rest >> 50) * reciprocal >> (126 - bits);
    *rest = (*rest << bits) - quotient * divisor;
    return quotient;
}

long double __divtf3(long double first, long double second) {
    Wide a = bits_of(first), b = bits_of(second), sign = (a ^ b) & SIGN;
    if (__builtin_expect(!is_normal(a) || !is_normal(b), 0)) {
        a &= ~SIGN, b &= ~SIGN;
        if (a > INFINITE || b > INFINITE || (a == b && (!a || a == INFINITE))) return value_of(NOT_A_NUMBER);
        if (a == INFINITE || !b) return value_of(sign | INFINITE);
        if (b == INFINITE || !a) return value_of(sign);
    }
    Parts x = parts_of(a), y = parts_of(b);
    // A double gives 48 bits of 2^126 over the divisor's top, and one step of Newton's method the rest.
    uint64_t top = (uint64_t)(y.digits >> 50) + 1;
    uint64_t reciprocal = (uint64_t)(int64_t)(0x1.ffffffffffff8p122 / (double)(int64_t)(top >> 1)) << 2;
    reciprocal += (Wide)(uint64_t)((((Wide)1 << 126) - (Wide)top * reciprocal) >> 16) * reciprocal >> 110;
    bool is_below_one = x.digits < y.digits;
    Wide rest = is_below_one ? x.digits << 1 : x.digits;
    Wide digits = (Wide)quotient_bits(&rest, y.digits, reciprocal, 57) << 58;
    digits += quotient_bits(&rest, y.digits, reciprocal, 58);
    if (rest >= y.digits) rest -= y.digits, digits++;
    return rounded(sign, x.exponent - y.exponent + BIAS - is_below_one, digits | (rest != 0));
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
