// Every function of <math.h> at the edges of its range. The last digits may differ from glibc's, so they are not printed.

#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>

static volatile double edges[] = {0,     5e-324, 3.7e-321, 1e-308, 2.3e-308, 1e-200, 1.3e-44, 1.1e-39, 1e-20, 1e-9,
                                  0.013, 0.49,   0.5,      0.97,   1,        1.03,   1.5,     2.5,     3,     17.3,
                                  88.9,  171.3,  709.3,    740.1,  1e9,      1e17,   3e38,    1e200,   1.7e308, INFINITY};
enum { EDGES = sizeof edges / sizeof *edges };

static double edge(int index) { return index < EDGES ? edges[index] : -edges[index - EDGES]; }

static void show(double wide, float narrow) {
    printf(" %.11g/%.4g", isnan(wide) ? NAN : wide, isnan(narrow) ? NAN : narrow);
}

#define UNARY(name) \
    for (int x = 0; x < 2 * EDGES; x++) { \
        printf(#name " %g:", edge(x)); \
        show(name(edge(x)), name##f(edge(x))); \
        puts(""); \
    }

#define BINARY(name) \
    for (int x = 0; x < 2 * EDGES; x++) { \
        printf(#name " %g:", edge(x)); \
        for (int y = 1; y < 2 * EDGES; y += 3) show(name(edge(x), edge(y)), name##f(edge(x), edge(y))); \
        puts(""); \
    }

int main(void) {
    // clang-format off
    UNARY(acos) UNARY(acosh) UNARY(asin) UNARY(asinh) UNARY(atan) UNARY(atanh) UNARY(cbrt) UNARY(ceil) UNARY(cos)
    UNARY(cosh) UNARY(erf) UNARY(erfc) UNARY(exp) UNARY(exp10) UNARY(exp2) UNARY(expm1) UNARY(floor) UNARY(lgamma)
    UNARY(log) UNARY(log10) UNARY(log1p) UNARY(log2) UNARY(logb) UNARY(nearbyint) UNARY(rint) UNARY(round) UNARY(sin)
    UNARY(sinh) UNARY(sqrt) UNARY(tan) UNARY(tanh) UNARY(tgamma) UNARY(trunc)
    BINARY(atan2) BINARY(fdim) BINARY(fmod) BINARY(hypot) BINARY(nextafter) BINARY(pow) BINARY(remainder)
    // clang-format on
}
