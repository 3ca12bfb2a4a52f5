// NumPy's extension modules, which are built into the interpreter. Its own tests need those that end in `_tests`.

#include "Python.h"

// clang-format off
#define MODULES(X) \
    X(_core, _multiarray_umath) X(fft, _pocketfft_umath) X(linalg, _umath_linalg) X(linalg, lapack_lite) \
    X(random, _bounded_integers) X(random, _common) X(random, _generator) X(random, _mt19937) X(random, _pcg64) \
    X(random, _philox) X(random, _sfc64) X(random, bit_generator) X(random, mtrand) \
    X(_core, _multiarray_tests) X(_core, _operand_flag_tests) X(_core, _rational_tests) \
    X(_core, _struct_ufunc_tests) X(_core, _umath_tests)
// clang-format on

#define DECLARE(package, name) PyObject *PyInit_##name(void);
#define LIST(package, name) {"numpy." #package "." #name, PyInit_##name},

MODULES(DECLARE)

struct _inittab fuelgauge_further_modules[] = {MODULES(LIST){0}};
