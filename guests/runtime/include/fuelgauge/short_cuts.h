// Fast paths for the commonest uses of streams. One that returns false has left the operation to libc++.
#pragma once

#include <__config>
#include <__cstddef/size_t.h>
#include <__fwd/istream.h>
#include <__fwd/ostream.h>
#include <__fwd/string.h>

_LIBCPP_BEGIN_NAMESPACE_STD
namespace __short_cut {

template <class _Stream, class _Tp> bool __read(_Stream &, _Tp &) { return false; }
bool __read(istream &, int &);
bool __read(istream &, unsigned &);
bool __read(istream &, long &);
bool __read(istream &, unsigned long &);
bool __read(istream &, long long &);
bool __read(istream &, unsigned long long &);
bool __read(istream &, double &);
bool __read(istream &, char &);
bool __read(istream &, string &);

template <class _Stream, class _Char> bool __read_word(_Stream &, _Char *, size_t) { return false; }
bool __read_word(istream &, char *, size_t);

template <class _Stream, class _String, class _Char> bool __read_line(_Stream &, _String &, _Char) { return false; }
bool __read_line(istream &, string &, char);

template <class _Stream, class _Tp> bool __write(_Stream &, _Tp) { return false; }
bool __write(ostream &, int);
bool __write(ostream &, unsigned);
bool __write(ostream &, long);
bool __write(ostream &, unsigned long);
bool __write(ostream &, long long);
bool __write(ostream &, unsigned long long);
bool __write(ostream &, double);

template <class _Stream, class _Char> bool __write(_Stream &, const _Char *, size_t) { return false; }
bool __write(ostream &, const char *, size_t);

} // namespace __short_cut
_LIBCPP_END_NAMESPACE_STD
