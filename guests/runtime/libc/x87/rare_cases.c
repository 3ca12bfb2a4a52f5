// The operations on `long double` that need not be fast. Zeros come here often, so they get a short way too.

#define _GNU_SOURCE
#include "parts.h"
#include <math.h>

typedef unsigned __int128 Unsigned128;

// compiler_rt's products, quotients and conversions to narrower types are not always rounded rightly, so they are ours.
Parts __addxf3(Parts, Parts), __sqrtx(Parts), __powixf2(Parts, int);
Parts __extenddfxf2(double), __trunctfxf2(__float128), __floattixf(__int128), __floatuntixf(Unsigned128);
__float128 __extendxftf2(Parts);
__int128 __fixxfti(Parts);
Unsigned128 __fixunsxfti(Parts);
int64_t __x87_fptosi_i64(long double);

INLINE bool is_finite(Parts parts) { return exponent_of(parts) != EXPONENT_MASK; }
INLINE long double infinity(uint32_t sign) { return number(sign | EXPONENT_MASK, LEADING_BIT); }

// A finite number other than zero, with the leading bit of its significand set even if it is subnormal.
typedef struct {
    uint64_t significand;
    int exponent;
} Normalized;

static Normalized normalized(Parts parts) {
    int zeros = __builtin_clzll(parts.significand);
    return (Normalized){parts.significand << zeros, (exponent_of(parts) ? (int)exponent_of(parts) : 1) - zeros};
}

// The highest bit of `exact` is set. Its lowest is set if any bit below that would be.
static long double rounded_to_range(uint32_t sign, int exponent, Unsigned128 exact) {
    if (exponent >= (int)EXPONENT_MASK) return infinity(sign);
    if (exponent < -64) return number(sign, 0);
    if (exponent < 1) {
        exact = exact >> (1 - exponent) | (exact << (127 + exponent) != 0);
        exponent = 1;
    }
    Unsigned128 significand = exact >> 64;
    significand += ((uint64_t)exact | (significand & 1)) > LEADING_BIT;
    if (significand >> 64) return number(sign | (exponent + 1), LEADING_BIT);
    return number(sign | (significand & LEADING_BIT ? exponent : 0), significand);
}

// The bits of the nearest `float` or `double`.
static uint64_t narrowed(Parts a, int fraction_bits, int exponent_bits) {
    int highest_exponent = (1 << exponent_bits) - 1;
    uint64_t sign = (uint64_t)(a.sign_and_exponent >> 15) << (exponent_bits + fraction_bits);
    uint64_t infinite = sign | (uint64_t)highest_exponent << fraction_bits;
    if (is_nan(a)) return infinite | 1ull << (fraction_bits - 1);
    int exponent = (int)exponent_of(a) - (int)BIAS + highest_exponent / 2;
    if (exponent >= highest_exponent) return infinite;
    int dropped = 63 - fraction_bits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 64) return sign;
    Unsigned128 exact = (Unsigned128)a.significand << (64 - dropped);
    uint64_t kept = exact >> 64;
    kept += ((uint64_t)exact | (kept & 1)) > LEADING_BIT;
    // The leading bit, and any carry out of the rounding, add to the exponent.
    return sign | (((uint64_t)(exponent < 1 ? 0 : exponent - 1) << fraction_bits) + kept);
}

// `first` has at least the exponent of `second`.
long double __x87_rare_sum(long double first, long double second) {
    Parts large = parts_of(first);
    Parts small = parts_of(second);
    bool is_lost_in_rounding = exponent_of(large) - exponent_of(small) > 66;
    if (is_lost_in_rounding) return first;
    if (is_zero(large) && is_zero(small)) return number(large.sign_and_exponent & small.sign_and_exponent, 0);
    return with_native_nan(__addxf3(large, small), large, small);
}

long double __x87_rare_product(long double first, long double second) {
    Parts a = parts_of(first);
    Parts b = parts_of(second);
    uint32_t sign = (a.sign_and_exponent ^ b.sign_and_exponent) & SIGN;
    bool has_zero = is_zero(a) || is_zero(b);
    if (!is_finite(a) || !is_finite(b)) return has_zero || is_nan(a) || is_nan(b) ? native_nan(a, b) : infinity(sign);
    if (has_zero) return number(sign, 0);
    Normalized x = normalized(a);
    Normalized y = normalized(b);
    Unsigned128 product = (Unsigned128)x.significand * y.significand;
    int carry = product >> 127;
    return rounded_to_range(sign, x.exponent + y.exponent - (int)BIAS + carry, product << (1 - carry));
}

long double __x87_rare_quotient(long double first, long double second) {
    Parts a = parts_of(first);
    Parts b = parts_of(second);
    uint32_t sign = (a.sign_and_exponent ^ b.sign_and_exponent) & SIGN;
    if (is_nan(a) || is_nan(b)) return native_nan(a, b);
    if (!is_finite(a) || is_zero(b)) return !is_finite(b) || is_zero(a) ? native_nan(a, b) : infinity(sign);
    if (is_zero(a) || !is_finite(b)) return number(sign, 0);
    Normalized x = normalized(a);
    Normalized y = normalized(b);
    int carry = x.significand >= y.significand;
    Unsigned128 dividend = (Unsigned128)x.significand << (64 - carry);
    Unsigned128 remainder = dividend % y.significand << 64;
    Unsigned128 quotient = dividend / y.significand << 64 | remainder / y.significand | (remainder % y.significand != 0);
    return rounded_to_range(sign, x.exponent - y.exponent + (int)BIAS - 1 + carry, quotient);
}

long double __x87_rare_root(long double value) {
    Parts a = parts_of(value);
    return is_zero(a) ? value : with_native_nan(__sqrtx(a), a, a);
}

long double __x87_rare_from_double(double value) {
    return value == 0 ? number(signbit(value) ? SIGN : 0, 0) : value_of(__extenddfxf2(value));
}

double __x87_rare_to_double(long double value) { return __builtin_bit_cast(double, narrowed(parts_of(value), 52, 11)); }

// Conversions of the other types.

long double __x87_from_float(float value) {
    // Otherwise the optimizer would join the two steps, and call this function again.
    volatile double widened = value;
    return widened;
}

float __x87_to_float(long double value) { return __builtin_bit_cast(float, (uint32_t)narrowed(parts_of(value), 23, 8)); }
long double __x87_from_fp128(__float128 value) { return value_of(__trunctfxf2(value)); }
__float128 __x87_to_fp128(long double value) { return __extendxftf2(parts_of(value)); }
long double __x87_sitofp_i128(__int128 value) { return value_of(__floattixf(value)); }
long double __x87_uitofp_i128(Unsigned128 value) { return value_of(__floatuntixf(value)); }
__int128 __x87_fptosi_i128(long double value) { return __fixxfti(parts_of(value)); }
Unsigned128 __x87_fptoui_i128(long double value) { return __fixunsxfti(parts_of(value)); }

// GCC's code takes 2^63 from a large value first, and gives 0 for one that is still too large.
uint64_t __x87_fptoui_i64(long double value) {
    Parts a = parts_of(value);
    if (a.sign_and_exponent < BIAS + 63 || a.sign_and_exponent & SIGN || is_nan(a)) return __x87_fptosi_i64(value);
    return a.sign_and_exponent == BIAS + 63 ? a.significand : 0;
}

// LLVM's intrinsics. Most are functions of libm under another name.

#define UNARY(intrinsic, function) \
    long double __x87_##intrinsic(long double x) { return function(x); }
#define BINARY(intrinsic, function) \
    long double __x87_##intrinsic(long double x, long double y) { return function(x, y); }
#define TO_INTEGER(intrinsic, function) \
    int32_t __x87_##intrinsic##_i32(long double x) { return function(x); } \
    int64_t __x87_##intrinsic##_i64(long double x) { return function(x); }

UNARY(floor, floorl) UNARY(ceil, ceill) UNARY(trunc, truncl) UNARY(round, roundl)
UNARY(rint, rintl) UNARY(nearbyint, rintl) UNARY(roundeven, rintl) UNARY(canonicalize, +)
UNARY(exp, expl) UNARY(exp2, exp2l) UNARY(exp10, exp10l) UNARY(log, logl) UNARY(log2, log2l) UNARY(log10, log10l)
UNARY(sin, sinl) UNARY(cos, cosl) UNARY(tan, tanl) UNARY(asin, asinl) UNARY(acos, acosl) UNARY(atan, atanl)
UNARY(sinh, sinhl) UNARY(cosh, coshl) UNARY(tanh, tanhl)
BINARY(frem, fmodl) BINARY(pow, powl) BINARY(atan2, atan2l)
BINARY(minnum, fminl) BINARY(maxnum, fmaxl) BINARY(minimumnum, fminl) BINARY(maximumnum, fmaxl)
TO_INTEGER(lround, lroundl) TO_INTEGER(llround, lroundl) TO_INTEGER(lrint, lrintl) TO_INTEGER(llrint, lrintl)

long double __x87_fma(long double x, long double y, long double z) { return fmal(x, y, z); }
long double __x87_fmuladd(long double x, long double y, long double z) { return x * y + z; }
long double __x87_ldexp_i32(long double x, int power) { return scalbnl(x, power); }
long double __x87_powi_i32(long double x, int power) { return value_of(__powixf2(parts_of(x), power)); }

typedef struct {
    long double fraction;
    int exponent;
} FractionAndExponent;

typedef struct {
    long double first, second;
} Pair;

FractionAndExponent __x87_frexp_i32(long double x) {
    FractionAndExponent result;
    result.fraction = frexpl(x, &result.exponent);
    return result;
}

Pair __x87_modf(long double x) {
    Pair result;
    result.first = modfl(x, &result.second);
    return result;
}

Pair __x87_sincos(long double x) { return (Pair){sinl(x), cosl(x)}; }

// `classes` has a bit for each kind of number: two for NaNs, and then eight from minus to plus infinity.
bool __x87_is_fpclass(long double value, int classes) {
    enum { SIGNALLING_NAN, QUIET_NAN, NEGATIVE_ZERO = 5, POSITIVE_ZERO };
    Parts a = parts_of(value);
    if (is_nan(a)) return classes >> (a.significand >> 62 & 1 ? QUIET_NAN : SIGNALLING_NAN) & 1;
    int from_zero = is_zero(a) ? 0 : !exponent_of(a) ? 1 : is_finite(a) ? 2 : 3;
    return classes >> (a.sign_and_exponent & SIGN ? NEGATIVE_ZERO - from_zero : POSITIVE_ZERO + from_zero) & 1;
}

// Complex multiplication and division, with C's rules for infinities.

typedef struct {
    Parts real, imaginary;
} ComplexParts;

ComplexParts __mulxc3_of_parts(Parts, Parts, Parts, Parts), __divxc3_of_parts(Parts, Parts, Parts, Parts);

Pair __mulxc3(long double a, long double b, long double c, long double d) {
    ComplexParts product = __mulxc3_of_parts(parts_of(a), parts_of(b), parts_of(c), parts_of(d));
    return (Pair){value_of(product.real), value_of(product.imaginary)};
}

Pair __divxc3(long double a, long double b, long double c, long double d) {
    ComplexParts quotient = __divxc3_of_parts(parts_of(a), parts_of(b), parts_of(c), parts_of(d));
    return (Pair){value_of(quotient.real), value_of(quotient.imaginary)};
}
