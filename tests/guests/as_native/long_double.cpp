// `long double` has x87's digits, in constants, sums, streams and the library.
#include <bits/stdc++.h>
using namespace std;

[[gnu::noinline]] long double opaque(long double value) { return value; }

int main() {
    cout << numeric_limits<long double>::digits << ' ' << LDBL_EPSILON << ' ' << LDBL_MAX << ' ' << LDBL_TRUE_MIN << ' ' << LDBL_DIG << '\n';
    cout << setprecision(25) << 0.1L << ' ' << 1.0L / 3 << ' ' << (0.1L + 0.2L == 0.3L) << ' ' << acosl(opaque(-1)) << '\n';
    long double harmonic = 0, product = 1;
    for (int step = 1; step < 100000; step++) harmonic += 1.0L / step, product *= 1 - 0.5L / step;
    printf("%.22Lf %.22Le %.3f\n", harmonic, product, (double)harmonic);

    long double read;
    istringstream("3.14159265358979323846264") >> read;
    cout << read << ' ' << stold("1e-4000") << ' ' << to_string(read) << ' ' << (long long)(read * 1e18L) << '\n';
    for (long double x : {opaque(2.5), opaque(-3.5), opaque(0.75), opaque(1e18L + 0.5L), opaque(-0.0L)}) {
        int exponent;
        long double whole, fraction = frexpl(x, &exponent), rest = modfl(x, &whole);
        cout << floorl(x) << ceill(x) << roundl(x) << truncl(x) << rintl(x) << llroundl(x) << fabsl(x) << copysignl(2, x) << ' '
             << fraction << exponent << rest << whole << fmodl(x, 0.3L) << ldexpl(x, 70) << fmaxl(x, 1) << sqrtl(x) << ' '
             << signbit(x) << isnormal(x) << isinf(1 / x) << isnan(x / x) << fpclassify(x) << '\n';
    }

    // The last digits of these are each library's own.
    cout << setprecision(16);
    for (long double x : {opaque(0.3L), opaque(17.25L)})
        cout << sinl(x) << cosl(x) << tanl(x) << expl(x) << logl(x) << log2l(x) << log10l(x) << powl(x, 2.5L) << atan2l(x, 3)
             << hypotl(x, 2) << cbrtl(x) << lgammal(x) << sinhl(x) << '\n';
    complex<long double> root = polar(1.0L, opaque(0.5));
    cout << root * root / (root + 2.0L) << abs(root + 1.0L) << ' ' << powl(opaque(10), 18) << '\n';

    try {
        throw harmonic;
    } catch (long double caught) {
        cout << setprecision(21) << caught * product + 1 << '\n';
    }
    unsigned char bytes[10];
    memcpy(bytes, &harmonic, sizeof bytes);
    for (int byte : bytes) cout << byte << ' ';
}
