// Things that mean something else to the tools between the source and the module.
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef float Floats __attribute__((vector_size(16)));
typedef double Doubles __attribute__((vector_size(16)));

double Infinity = 1e9;
int NaN[3] = {1, 2, 3};
volatile float single;
volatile double whole;
volatile Floats floats;
volatile Doubles doubles;

static void show(const volatile void *object, size_t size) {
    while (size--) printf("%02x", ((const volatile unsigned char *)object)[size]);
    puts("");
}

int main(int count) {
    double (*volatile make_nan)(const char *) = nan;
    printf("%g %d %g @nan\n", Infinity, NaN[count], make_nan(""));
    double unset;
    memset(&unset, -1, sizeof unset);
    whole = unset;
    single = __builtin_nanf("0x55");
    floats = (Floats){1.5, -__builtin_nanf("0x55"), INFINITY, NAN};
    doubles = (Doubles){__builtin_nan("0x55"), -0.0};
    show(&whole, sizeof whole), show(&single, sizeof single), show(&floats, sizeof floats), show(&doubles, sizeof doubles);
    return 0;
}
