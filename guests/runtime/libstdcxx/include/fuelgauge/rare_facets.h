// A locale's facets for money, dates, messages and wide characters would be most of the code in a program that uses
// streams. So the classic locale does not hold them, and each is made when it is first asked for. The linker drops the
// rest. `locale_classes.tcc` includes this inside namespace std.
#pragma once

template <class> class __timepunct;

// What stands in for a facet that a locale does not hold. Only a standard facet has a stand-in.
template <class _Facet> struct __rare_facet {
    static const _Facet *_S_get() { return 0; }
};

template <class _Facet> struct __made_on_demand {
    static const _Facet *_S_get() {
        static const _Facet *__only;
        // The argument keeps a locale that is given this facet from deleting it.
        return __only ? __only : __only = new _Facet(size_t(1));
    }
};

template <class _Facet> struct __rare_facet<const _Facet> : __rare_facet<_Facet> {};

#define _FUELGAUGE_RARE(...) struct __rare_facet<__VA_ARGS__ > : __made_on_demand<__VA_ARGS__ > {}
#define _FUELGAUGE_RARE_FOR(_Char) \
    template <> _FUELGAUGE_RARE(collate<_Char>); \
    template <> _FUELGAUGE_RARE(messages<_Char>); \
    template <> _FUELGAUGE_RARE(__timepunct<_Char>); \
    template <> _FUELGAUGE_RARE(time_get<_Char>); \
    template <> _FUELGAUGE_RARE(time_put<_Char>); \
    template <> _FUELGAUGE_RARE(money_get<_Char>); \
    template <> _FUELGAUGE_RARE(money_put<_Char>); \
    template <bool _Intl> _FUELGAUGE_RARE(moneypunct<_Char, _Intl>)
_FUELGAUGE_RARE_FOR(char);
_FUELGAUGE_RARE_FOR(wchar_t);
template <> _FUELGAUGE_RARE(ctype<wchar_t>);
template <> _FUELGAUGE_RARE(numpunct<wchar_t>);
template <> _FUELGAUGE_RARE(num_get<wchar_t>);
template <> _FUELGAUGE_RARE(num_put<wchar_t>);
template <> _FUELGAUGE_RARE(codecvt<wchar_t, char, mbstate_t>);
#if __cplusplus >= 201103L
template <class _Outer> _FUELGAUGE_RARE(codecvt<char16_t, _Outer, mbstate_t>);
template <class _Outer> _FUELGAUGE_RARE(codecvt<char32_t, _Outer, mbstate_t>);
#endif
#undef _FUELGAUGE_RARE_FOR
#undef _FUELGAUGE_RARE
