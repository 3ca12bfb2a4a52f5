// The facets for money, dates, messages and wide numbers are half of the code in a program that uses streams. So the
// classic locale does not hold them, and `use_facet` makes one when it is asked for. The linker drops the rest.
#pragma once

#include <__config>
#include <__type_traits/integral_constant.h>

_LIBCPP_BEGIN_NAMESPACE_STD

template <class _Facet> struct __is_rare_facet : false_type {};

#define _FUELGAUGE_RARE(_Name) \
    template <class, class> class _Name; \
    template <class _Char, class _Iterator> struct __is_rare_facet<_Name<_Char, _Iterator>>
_FUELGAUGE_RARE(money_get) : true_type {};
_FUELGAUGE_RARE(money_put) : true_type {};
_FUELGAUGE_RARE(time_get) : true_type {};
_FUELGAUGE_RARE(time_put) : true_type {};
_FUELGAUGE_RARE(num_get) : integral_constant<bool, __is_same(_Char, wchar_t)> {};
_FUELGAUGE_RARE(num_put) : integral_constant<bool, __is_same(_Char, wchar_t)> {};
#undef _FUELGAUGE_RARE

template <class, bool> class moneypunct;
template <class _Char, bool _International> struct __is_rare_facet<moneypunct<_Char, _International>> : true_type {};
template <class> class messages;
template <class _Char> struct __is_rare_facet<messages<_Char>> : true_type {};

template <class _Facet> const _Facet *__rare_facet(false_type) { return nullptr; }

template <class _Facet> const _Facet *__rare_facet(true_type) {
    static const _Facet *__only = new _Facet(1);
    return __only;
}

_LIBCPP_END_NAMESPACE_STD
