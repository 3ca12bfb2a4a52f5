// GCC works out these functions while it compiles, so programs size arrays with them. A line that needs it is
// changed to call the ones here, which are exact wherever the result is a whole number.
#pragma once

namespace __gnu_constant {

constexpr long double __root(long double __x, long double __guess) {
    return (__guess + __x / __guess) / 2 >= __guess ? __guess : __root(__x, (__guess + __x / __guess) / 2);
}
constexpr long double __series(long double __power, long double __square, int __odd) {
    return __odd > 81 ? 0 : __power / __odd + __series(__power * __square, __square, __odd + 2);
}
constexpr long double __log_near_one(long double __ratio) { return 2 * __series(__ratio, __ratio * __ratio, 1); }
constexpr long double __log(long double __x) {
    return __x > 2 ? __log(__x / 2) + __log_near_one(1.0L / 3) : __x < 0.5 ? -__log(1 / __x) : __log_near_one((__x - 1) / (__x + 1));
}
constexpr long double __exp(long double __x, int __term) { return __term > 200 ? 1 : 1 + __x / __term * __exp(__x, __term + 1); }
constexpr long double __whole_power(long double __x, long long __n) {
    return __n < 0 ? 1 / __whole_power(__x, -__n) : __n == 0 ? 1 : __whole_power(__x * __x, __n / 2) * (__n % 2 ? __x : 1);
}

constexpr double floor(double __x) { return (long long)__x - ((long long)__x > __x); }
constexpr double ceil(double __x) { return -floor(-__x); }
constexpr double round(double __x) { return __x < 0 ? -round(-__x) : floor(__x + 0.5); }
constexpr double sqrt(double __x) { return __x == 0 ? 0 : __root(__x, __x + 1); }
constexpr double log(double __x) { return __log(__x); }
constexpr double log2(double __x) { return __log(__x) / __log(2); }
constexpr double log10(double __x) { return __log(__x) / __log(10); }
constexpr double pow(double __x, double __y) {
    return __whole_power(__x, floor(__y)) * (__y == floor(__y) ? 1 : __exp((__y - floor(__y)) * __log(__x), 1));
}
template <class _Tp> constexpr _Tp abs(_Tp __x) { return __x < 0 ? -__x : __x; }

} // namespace __gnu_constant
