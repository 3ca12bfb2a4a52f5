// Fast paths for the commonest uses of streams. One that returns false has left the operation to libstdc++.
#pragma once

#include <iosfwd>

namespace std {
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
bool __read_word(istream &, char *, streamsize);
bool __read_line(istream &, string &, char);

template <class _Stream, class _Tp> bool __write(_Stream &, _Tp) { return false; }
bool __write(ostream &, long);
bool __write(ostream &, unsigned long);
bool __write(ostream &, long long);
bool __write(ostream &, unsigned long long);
bool __write(ostream &, double);
bool __write(ostream &, char);

template <class _Stream, class _Char> bool __write(_Stream &, const _Char *, streamsize) { return false; }
bool __write(ostream &, const char *, streamsize);

} // namespace __short_cut
} // namespace std
