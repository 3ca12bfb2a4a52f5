// The common cases of `long double` arithmetic, rounded to nearest as x87 does. The toolchain turns each operation
// into a call of one of these, which leave the rest to `rare_cases.c`.
//
// The cost model `v2` prices each of them as one instruction, and knows them by their compiled code. So that code must
// not change, and must not be inlined. See `src/sandbox/cost/stand_ins.rs`.

#include "parts.h"

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// LLVM can misplace the results of wide arithmetic that it selects itself, so the operator is written out.
INLINE uint64_t wide_product(uint64_t a, uint64_t b, uint64_t *low) {
    uint64_t high;
    __asm__("local.get %2\n\tlocal.get %3\n\ti64.mul_wide_u\n\tlocal.set %0\n\tlocal.set %1" : "=r"(high), "=r"(*low) : "r"(a), "r"(b));
    return high;
}

INLINE uint64_t bits_of(double value) { return __builtin_bit_cast(uint64_t, value); }

// Whether both lie between 2^-4095 and 2^4097, so that no result of theirs can overflow or be subnormal.
INLINE bool are_moderate(Parts a, Parts b) {
    return !(((a.sign_and_exponent - 0x3000u) | (b.sign_and_exponent - 0x3000u)) & 0x6000);
}

// `rest` is the part of the exact result below the significand's last bit. A tie goes to the even neighbour.
INLINE long double rounded(uint32_t sign_and_exponent, uint64_t significand, uint64_t rest) {
    significand += (rest | (significand & 1)) > LEADING_BIT;
    if (UNLIKELY(!significand)) return number(sign_and_exponent + 1, LEADING_BIT);
    return number(sign_and_exponent, significand);
}

// `large` has at least the exponent of `small`, and `gap` is their difference, which is below 64.
INLINE long double aligned_sum(Parts large, Parts small, uint64_t gap) {
    uint32_t top = large.sign_and_exponent;
    uint64_t high = small.significand >> gap;
    uint64_t rest = small.significand << 1 << (63 - gap);
    if (!((top ^ small.sign_and_exponent) & SIGN)) {
        high += large.significand;
        if (high >= large.significand) return rounded(top, high, rest);
        return rounded(top + 1, LEADING_BIT | high >> 1, high << 63 | rest >> 1);
    }
    if (high > large.significand) {
        top ^= SIGN;
        high -= large.significand;
    } else {
        high = large.significand - high - (rest != 0);
        rest = -rest;
    }
    if (UNLIKELY(!high)) return rest ? number(top - 64, rest) : number(0, 0);
    uint64_t zeros = __builtin_clzll(high);
    return rounded(top - zeros, high << zeros | rest >> 1 >> (63 - zeros), rest << zeros);
}

INLINE long double sum(Parts a, Parts b) {
    bool is_ordered = exponent_of(a) >= exponent_of(b);
    Parts large = {is_ordered ? a.significand : b.significand, is_ordered ? a.sign_and_exponent : b.sign_and_exponent};
    Parts small = {is_ordered ? b.significand : a.significand, is_ordered ? b.sign_and_exponent : a.sign_and_exponent};
    uint32_t gap = exponent_of(large) - exponent_of(small);
    if (UNLIKELY(gap > 63 || !are_moderate(large, large))) return __x87_rare_sum(value_of(large), value_of(small));
    return aligned_sum(large, small, gap);
}

long double __x87_fadd(long double a, long double b) { return sum(parts_of(a), parts_of(b)); }

long double __x87_fsub(long double a, long double b) {
    Parts negated = parts_of(b);
    // Subtracting a NaN does not change its sign.
    if (!UNLIKELY(is_nan(negated))) negated.sign_and_exponent ^= SIGN;
    return sum(parts_of(a), negated);
}

long double __x87_fmul(long double first, long double second) {
    Parts a = parts_of(first);
    Parts b = parts_of(second);
    if (UNLIKELY(!are_moderate(a, b))) return __x87_rare_product(first, second);
    uint64_t rest;
    uint64_t high = wide_product(a.significand, b.significand, &rest);
    // The signs add up to that of the product, since a carry out of them is dropped.
    uint32_t top = a.sign_and_exponent + b.sign_and_exponent - BIAS + (high >> 63);
    uint64_t shift = high >> 63 ^ 1;
    return rounded(top, high << shift | (rest >> 63 & shift), rest << shift);
}

// Division and square root work in two steps. A `double` gives the result to within 2^14 of its last bit, and from
// the exact remainder a second `double` gives what is missing, to within 2^-32.

// Scales a fraction between a half and one by 2^64, and lowers it by more than a `double` can be wrong.
INLINE uint64_t underestimate(double fraction) { return (bits_of(fraction + 1) << 12) - (1 << 14); }

// The number `high`:`low` less the product of `a` and `b`, over 2^18.
INLINE double scaled_remainder(uint64_t high, uint64_t low, uint64_t a, uint64_t b) {
    uint64_t product_low;
    high -= wide_product(a, b, &product_low) + (low < product_low);
    return (int64_t)(high << 46 | (low - product_low) >> 18);
}

// Adds the nearest whole number to `missing`, unless that is too near a half to be sure of.
INLINE bool complete(uint64_t *estimate, double missing) {
    uint64_t fixed_point = bits_of(missing + 0x1p20) - bits_of(0x1p20) + (1u << 31);
    *estimate += fixed_point >> 32;
    return (uint32_t)(fixed_point + 2) >= 4;
}

long double __x87_fdiv(long double first, long double second) {
    Parts a = parts_of(first);
    Parts b = parts_of(second);
    if (UNLIKELY(!are_moderate(a, b))) return __x87_rare_quotient(first, second);
    uint64_t shift = a.significand >= b.significand;
    uint64_t high = a.significand >> shift;
    uint64_t low = (a.significand & shift) << 63;
    double reciprocal = 1 / (double)(int64_t)(b.significand >> 1);
    uint64_t quotient = underestimate((int64_t)(high >> 1) * reciprocal);
    double missing = scaled_remainder(high, low, quotient, b.significand) * (reciprocal * 0x1p17);
    if (UNLIKELY(!complete(&quotient, missing))) return __x87_rare_quotient(first, second);
    return number(a.sign_and_exponent - b.sign_and_exponent + BIAS - 1 + shift, quotient);
}

long double __x87_sqrt(long double value) {
    Parts a = parts_of(value);
    if (UNLIKELY(a.sign_and_exponent - 1u >= EXPONENT_MASK - 1)) return __x87_rare_root(value);
    uint64_t shift = a.sign_and_exponent & 1;
    uint64_t high = a.significand >> shift;
    uint64_t low = (a.significand & shift) << 63;
    double fraction = __builtin_sqrt((int64_t)(high >> 1) * 0x1p-63);
    uint64_t root = underestimate(fraction);
    double missing = scaled_remainder(high, low, root, root) * (0x1p-47 / fraction);
    if (UNLIKELY(!complete(&root, missing))) return __x87_rare_root(value);
    return number((a.sign_and_exponent + BIAS) >> 1, root);
}

int __x87_fcmp(long double first, long double second) {
    enum { EQUAL = 1, GREATER = 2, LESS = 4, UNORDERED = 8 };
    Parts a = parts_of(first);
    Parts b = parts_of(second);
    if (UNLIKELY(is_nan(a) || is_nan(b))) return UNORDERED;
    bool is_negative = a.sign_and_exponent & SIGN;
    if (a.sign_and_exponent == b.sign_and_exponent) {
        if (a.significand == b.significand) return EQUAL;
        return (a.significand < b.significand) != is_negative ? LESS : GREATER;
    }
    if (UNLIKELY(!(a.significand | b.significand))) return EQUAL;
    return is_negative ? (a.sign_and_exponent > b.sign_and_exponent ? LESS : GREATER)
                       : ((int16_t)a.sign_and_exponent < (int16_t)b.sign_and_exponent ? LESS : GREATER);
}

INLINE long double from_magnitude(uint32_t sign, uint64_t magnitude) {
    if (!magnitude) return number(0, 0);
    uint64_t zeros = __builtin_clzll(magnitude);
    return number(sign | (BIAS + 63 - zeros), magnitude << zeros);
}

long double __x87_uitofp_i64(uint64_t value) { return from_magnitude(0, value); }
long double __x87_sitofp_i64(int64_t value) { return from_magnitude(value >> 48 & SIGN, value < 0 ? -(uint64_t)value : (uint64_t)value); }

// A value that does not fit gives the smallest integer, as on x87.
int64_t __x87_fptosi_i64(long double value) {
    Parts a = parts_of(value);
    if (exponent_of(a) < BIAS) return 0;
    if (UNLIKELY(exponent_of(a) > BIAS + 62)) return INT64_MIN;
    int64_t magnitude = a.significand >> (BIAS + 63 - exponent_of(a));
    return a.sign_and_exponent & SIGN ? -magnitude : magnitude;
}

int32_t __x87_fptosi_i32(long double value) {
    int64_t wide = __x87_fptosi_i64(value);
    return wide == (int32_t)wide ? wide : INT32_MIN;
}

enum { DOUBLE_BIAS = 0x3ff, DOUBLE_EXPONENT_MASK = 0x7ff };

long double __x87_from_double(double value) {
    uint64_t bits = bits_of(value);
    uint32_t exponent = bits >> 52 & DOUBLE_EXPONENT_MASK;
    if (UNLIKELY(exponent - 1 >= DOUBLE_EXPONENT_MASK - 1)) return __x87_rare_from_double(value);
    return number((bits >> 48 & SIGN) | (exponent + BIAS - DOUBLE_BIAS), LEADING_BIT | bits << 11);
}

double __x87_to_double(long double value) {
    Parts a = parts_of(value);
    // It is one too low, because the leading bit is added to it. So is a carry out of the rounding.
    uint64_t exponent = exponent_of(a) - (BIAS - DOUBLE_BIAS + 1ull);
    if (UNLIKELY(exponent >= DOUBLE_EXPONENT_MASK - 1)) return __x87_rare_to_double(value);
    uint64_t kept = a.significand >> 11;
    kept += (a.significand << 53 | (kept & 1)) > LEADING_BIT;
    return __builtin_bit_cast(double, (uint64_t)(a.sign_and_exponent & SIGN) << 48 | ((exponent << 52) + kept));
}
