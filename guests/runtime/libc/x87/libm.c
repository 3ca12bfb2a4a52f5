// The `long double` functions that musl leaves to Zig, whose own versions are for binary128.
// Each is weak, since a program may define any one of them itself.

#include "parts.h"
#include <math.h>

#define WEAK [[gnu::weak]]
#define FROM_COMPILER_RT(name) \
    Parts __##name##x(Parts); \
    WEAK long double name##l(long double x) { return with_native_nan(__##name##x(parts_of(x)), parts_of(x), parts_of(x)); }

FROM_COMPILER_RT(sin) FROM_COMPILER_RT(cos) FROM_COMPILER_RT(tan) FROM_COMPILER_RT(round)

Parts __fmodx(Parts, Parts);
__float128 atanf128(__float128);
long double __x87_sqrt(long double);

WEAK long double sqrtl(long double x) { return __x87_sqrt(x); }
WEAK long double fabsl(long double x) { return __builtin_fabsl(x); }
WEAK long double copysignl(long double x, long double y) { return __builtin_copysignl(x, y); }
WEAK long double atanl(long double x) { return atanf128(x); }
WEAK long double nanl(const char *) { return NAN; }
WEAK long double fmaxl(long double x, long double y) { return is_nan(parts_of(x)) || x < y ? y : x; }
WEAK long double fminl(long double x, long double y) { return is_nan(parts_of(x)) || y < x ? y : x; }
WEAK long double fdiml(long double x, long double y) { return x <= y ? 0 : x - y; }
WEAK long lroundl(long double x) { return roundl(x); }
WEAK long lrintl(long double x) { return rintl(x); }

// musl's `lgammal` calls these with an angle in two parts.
long double __sinl(long double angle, long double tail, int) { return sinl(angle + tail); }
long double __cosl(long double angle, long double tail) { return cosl(angle + tail); }

WEAK void sincosl(long double x, long double *sine, long double *cosine) {
    *sine = sinl(x);
    *cosine = cosl(x);
}

// The sum of the squares has more digits in binary128, and one step of Newton's method brings them into the root.
WEAK long double hypotl(long double x, long double y) {
    if (isinf(x) || isinf(y)) return INFINITY;
    if (isnan(x) || isnan(y) || x == 0 || y == 0) return fabsl(x) + fabsl(y);
    int scale = ilogbl(fmaxl(fabsl(x), fabsl(y)));
    __float128 a = scalbnl(x, -scale);
    __float128 b = scalbnl(y, -scale);
    __float128 square = a * a + b * b;
    long double root = sqrtl(square);
    return scalbnl(root + (long double)(square - (__float128)root * root) / (2 * root), scale);
}

WEAK long double fmodl(long double x, long double y) {
    return with_native_nan(__fmodx(parts_of(x), parts_of(y)), parts_of(x), parts_of(y));
}

INLINE bool is_too_large_for_a_fraction(Parts parts) { return exponent_of(parts) >= BIAS + 63; }

WEAK long double truncl(long double x) {
    Parts a = parts_of(x);
    if (is_too_large_for_a_fraction(a)) return x;
    if (exponent_of(a) < BIAS) return number(a.sign_and_exponent & SIGN, 0);
    return number(a.sign_and_exponent, a.significand & UINT64_MAX << (BIAS + 63 - exponent_of(a)));
}

WEAK long double floorl(long double x) {
    long double whole = truncl(x);
    return whole > x ? whole - 1 : whole;
}

WEAK long double ceill(long double x) {
    long double whole = truncl(x);
    return whole < x ? whole + 1 : whole;
}

// A sum of 2^63 or more has no room for a fraction, so the addition does the rounding.
WEAK long double rintl(long double x) {
    return is_too_large_for_a_fraction(parts_of(x)) ? x : copysignl(fabsl(x) + 0x1p63L - 0x1p63L, x);
}

WEAK long double modfl(long double x, long double *whole) {
    *whole = truncl(x);
    return copysignl(x == *whole ? 0 : x - *whole, x);
}

WEAK long double frexpl(long double x, int *exponent) {
    Parts a = parts_of(x);
    *exponent = 0;
    if (is_zero(a) || exponent_of(a) == EXPONENT_MASK) return x;
    int zeros = __builtin_clzll(a.significand);
    // A subnormal number has the scale of the smallest normal one.
    *exponent = (exponent_of(a) ? (int)exponent_of(a) : 1) - (int)(BIAS - 1) - zeros;
    return number((a.sign_and_exponent & SIGN) | (BIAS - 1), a.significand << zeros);
}
