// What GCC's C++ library has in namespace std, and programs have come to use.
#pragma once

#include <__config>
#include <__cstddef/size_t.h>
#include <__std_mbstate_t.h>
#include <__type_traits/enable_if.h>

_LIBCPP_BEGIN_NAMESPACE_STD

template <class _Tp> constexpr _Tp __gcd(_Tp __a, _Tp __b) { return __b == 0 ? __a : std::__gcd<_Tp>(__b, __a % __b); }

template <class _Tp> constexpr _Tp __lg(_Tp __n) {
    return sizeof __n > 8 && __n >> 4 * sizeof __n ? 127 - __builtin_clzll(__n >> 4 * sizeof __n) : 63 - __builtin_clzll(__n);
}

// On Linux, `long`, `size_t` and `int64_t` agree in their types. Here they do not.
#define _FUELGAUGE_MIXED(_Narrow, _Wide) \
    template <class _Ap, class _Bp, \
              __enable_if_t<(__is_same(_Ap, _Narrow) && __is_same(_Bp, _Wide)) || (__is_same(_Ap, _Wide) && __is_same(_Bp, _Narrow)), _Wide> = 0> \
    constexpr _Wide
_FUELGAUGE_MIXED(long, long long) min(_Ap __a, _Bp __b) { return __b < __a ? __b : __a; }
_FUELGAUGE_MIXED(long, long long) max(_Ap __a, _Bp __b) { return __a < __b ? __b : __a; }
_FUELGAUGE_MIXED(unsigned long, unsigned long long) min(_Ap __a, _Bp __b) { return __b < __a ? __b : __a; }
_FUELGAUGE_MIXED(unsigned long, unsigned long long) max(_Ap __a, _Bp __b) { return __a < __b ? __b : __a; }
#undef _FUELGAUGE_MIXED

template <class> class fpos;

template <class _Tp> struct __any_char_traits {
    using char_type = _Tp;
    using int_type = unsigned long;
    using off_type = long long;
    using pos_type = fpos<mbstate_t>;
    using state_type = mbstate_t;

    static void assign(_Tp &__to, const _Tp &__from) { __to = __from; }
    static bool eq(const _Tp &__a, const _Tp &__b) { return __a == __b; }
    static bool lt(const _Tp &__a, const _Tp &__b) { return __a < __b; }
    static _Tp *move(_Tp *__to, const _Tp *__from, size_t __n) { return (_Tp *)__builtin_memmove(__to, __from, __n * sizeof(_Tp)); }
    static _Tp *copy(_Tp *__to, const _Tp *__from, size_t __n) { return move(__to, __from, __n); }
    static _Tp to_char_type(int_type __value) { return _Tp(__value); }
    static int_type to_int_type(const _Tp &__value) { return int_type(__value); }
    static bool eq_int_type(int_type __a, int_type __b) { return __a == __b; }
    static int_type eof() { return -1; }
    static int_type not_eof(int_type __value) { return __value == eof() ? 0 : __value; }

    static _Tp *assign(_Tp *__to, size_t __n, _Tp __value) {
        while (__n--) __to[__n] = __value;
        return __to;
    }

    static int compare(const _Tp *__a, const _Tp *__b, size_t __n) {
        for (; __n; __n--, __a++, __b++)
            if (*__a < *__b || *__b < *__a) return *__a < *__b ? -1 : 1;
        return 0;
    }

    static size_t length(const _Tp *__text) {
        size_t __n = 0;
        while (!(__text[__n] == _Tp())) __n++;
        return __n;
    }

    static const _Tp *find(const _Tp *__text, size_t __n, const _Tp &__wanted) {
        for (; __n; __n--, __text++)
            if (*__text == __wanted) return __text;
        return nullptr;
    }
};

_LIBCPP_END_NAMESPACE_STD

// Programs open these namespaces without including anything from them.
namespace __gnu_cxx {}
