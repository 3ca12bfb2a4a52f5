// GCC's extra members of `bitset`, and shifts by whole words, which libc++ does through bit iterators.
#pragma once

#include <__config>
#include <__cstddef/size_t.h>

_LIBCPP_BEGIN_NAMESPACE_STD
namespace __bit_words {

inline size_t __find_from(const size_t *__words, size_t __size, size_t __start) {
    if (__start >= __size) return __size;
    size_t __index = __start / 32, __word = __words[__index] & ~size_t() << __start % 32;
    while (!__word && ++__index < (__size + 31) / 32) __word = __words[__index];
    return __word ? __index * 32 + __builtin_ctzl(__word) : __size;
}

typedef size_t __four __attribute__((__vector_size__(16), __aligned__(4), __may_alias__));

// Two shifts stand for one by `32 - __bits`, which may be the whole width.
inline void __shift_up(size_t *__words, size_t __size, size_t __by) {
    size_t __left = (__size + 31) / 32, __whole = __by / 32, __bits = __by % 32;
    for (; __left > __whole + 4; __left -= 4) {
        size_t *__from = __words + __left - 4 - __whole;
        *(__four *)(__words + __left - 4) = *(__four *)__from << __bits | *(__four *)(__from - 1) >> 1 >> (31 - __bits);
    }
    while (__left-- > __whole)
        __words[__left] = __words[__left - __whole] << __bits | (__left > __whole ? __words[__left - __whole - 1] >> 1 >> (31 - __bits) : 0);
    __builtin_memset(__words, 0, 4 * __whole);
    if (__size % 32) __words[__size / 32] &= ~(~size_t() << __size % 32);
}

inline void __shift_down(size_t *__words, size_t __size, size_t __by) {
    size_t __whole = __by / 32, __bits = __by % 32, __kept = (__size + 31) / 32 - __whole, __index = 0, *__from = __words + __whole;
    for (; __index + 4 < __kept; __index += 4)
        *(__four *)(__words + __index) = *(__four *)(__from + __index) >> __bits | *(__four *)(__from + __index + 1) << 1 << (31 - __bits);
    for (; __index < __kept; __index++)
        __words[__index] = __from[__index] >> __bits | (__index + 1 < __kept ? __from[__index + 1] << 1 << (31 - __bits) : 0);
    __builtin_memset(__words + __kept, 0, 4 * __whole);
}

} // namespace __bit_words
_LIBCPP_END_NAMESPACE_STD

// A bitset is its words and nothing else.
#define _FUELGAUGE_BITSET_MEMBERS \
    size_t _Find_first() const { return __bit_words::__find_from((const size_t *)this, _Size, 0); } \
    size_t _Find_next(size_t __last) const { return __bit_words::__find_from((const size_t *)this, _Size, __last + 1); } \
    constexpr bool _Unchecked_test(size_t __at) const { return (*this)[__at]; } \
    bitset &_Unchecked_set(size_t __at, int __value = 1) { return (*this)[__at] = __value, *this; } \
    bitset &_Unchecked_reset(size_t __at) { return _Unchecked_set(__at, 0); } \
    bitset &_Unchecked_flip(size_t __at) { return (*this)[__at].flip(), *this; } \
    _LIBCPP_CONSTEXPR_SINCE_CXX23 bool __shift_up_by_words(size_t __by) { \
        return !__builtin_is_constant_evaluated() && _Size && (__bit_words::__shift_up((size_t *)this, _Size, __by), true); \
    } \
    _LIBCPP_CONSTEXPR_SINCE_CXX23 bool __shift_down_by_words(size_t __by) { \
        return !__builtin_is_constant_evaluated() && _Size && (__bit_words::__shift_down((size_t *)this, _Size, __by), true); \
    }
