// Multiplication and division of 128-bit integers.
//
// Nearly always the divisor is one 64-bit modulus, used again and again, so its
// reciprocal is kept and a division is then two multiplications (Möller and Granlund's method).

#include <stdint.h>

typedef unsigned __int128 Wide;

Wide __udivmodti4(Wide dividend, Wide divisor, Wide *rest);

static struct {
    uint64_t divisor, reciprocal;
} last;

// `rest` is below the divisor before and after, and the divisor has its top bit set.
[[gnu::always_inline]] static inline uint64_t step(uint64_t *rest, uint64_t low, uint64_t divisor) {
    Wide estimate = (Wide)last.reciprocal * *rest + ((Wide)*rest << 64 | low);
    uint64_t quotient = (uint64_t)(estimate >> 64) + 1, left = low - quotient * divisor;
    bool is_too_large = left > (uint64_t)estimate;
    quotient -= is_too_large, left += is_too_large ? divisor : 0;
    if (__builtin_expect(left >= divisor, 0)) quotient++, left -= divisor;
    *rest = left;
    return quotient;
}

[[gnu::noinline]] static Wide by_library(Wide dividend, Wide divisor, bool wants_rest) {
    Wide rest, quotient = __udivmodti4(dividend, divisor, &rest);
    return wants_rest ? rest : quotient;
}

[[gnu::noinline]] static void remember(uint64_t divisor) {
    last.divisor = divisor;
    last.reciprocal = by_library((Wide)~divisor << 64 | UINT64_MAX, divisor, false);
}

[[gnu::always_inline]] static inline Wide divided(Wide dividend, Wide wide_divisor, bool wants_rest) {
    uint64_t high = dividend >> 64, low = dividend, divisor = wide_divisor, top = 0;
    if (wide_divisor >> 64) return by_library(dividend, wide_divisor, wants_rest);
    if (!high) return wants_rest ? low % divisor : low / divisor;
    if (high >= divisor) top = high / divisor, high %= divisor;
    int shift = __builtin_clzll(divisor);
    if (divisor << shift != last.divisor) remember(divisor << shift);
    high = high << shift | low >> 1 >> (63 - shift);
    uint64_t quotient = step(&high, low << shift, divisor << shift);
    return wants_rest ? high >> shift : (Wide)top << 64 | quotient;
}

[[gnu::always_inline]] static inline Wide negated_if(bool is_negative, Wide value) {
    if (__builtin_expect(is_negative, 0)) return -value;
    return value;
}

Wide __multi3(Wide a, Wide b) { return a * b; }

Wide __udivti3(Wide a, Wide b) { return divided(a, b, false); }
Wide __umodti3(Wide a, Wide b) { return divided(a, b, true); }

__int128 __divti3(__int128 a, __int128 b) {
    return negated_if((a ^ b) < 0, divided(negated_if(a < 0, a), negated_if(b < 0, b), false));
}

__int128 __modti3(__int128 a, __int128 b) {
    return negated_if(a < 0, divided(negated_if(a < 0, a), negated_if(b < 0, b), true));
}
