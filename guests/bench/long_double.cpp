// Numerical integration in long double.
#include <bits/stdc++.h>
using namespace std;

int main() {
    const int steps = 2000000;
    long double area = 0, width = 1.0L / steps;
    for (int step = 0; step < steps; step++) {
        long double x = (step + 0.5L) * width;
        area += x < 0.5L ? 4 / (1 + x * x) * width : sqrtl(x) * width;
    }
    printf("%.12Lf\n", area);
}
