// On Windows, `int64_t` is `long long` and `size_t` is `unsigned long long`, so programs mix them in `min` and `max`.
// This is included only in a program that fails without it.
#pragma once

#include <type_traits>

namespace std {

template <class _Ap, class _Bp>
using __if_long_and_long_long = typename enable_if<
    is_integral<_Ap>::value && is_integral<_Bp>::value && !is_same<_Ap, _Bp>::value && sizeof(_Ap) == 8 && sizeof(_Bp) == 8 &&
        is_signed<_Ap>::value == is_signed<_Bp>::value,
    typename common_type<_Ap, _Bp>::type>::type;

template <class _Ap, class _Bp> constexpr __if_long_and_long_long<_Ap, _Bp> min(_Ap __a, _Bp __b) { return __b < __a ? __b : __a; }
template <class _Ap, class _Bp> constexpr __if_long_and_long_long<_Ap, _Bp> max(_Ap __a, _Bp __b) { return __a < __b ? __b : __a; }

} // namespace std
