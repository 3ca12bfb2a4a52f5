// The number of paths through a cube of side n, modulo 2^32.
#include <cstdio>
#include <vector>

int main() {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    const int side = n, layer = side * side;
    std::vector<unsigned> paths(layer * side);
    paths[0] = 1;
    for (int cell = 1; cell < layer * side; cell++)
        for (int step : {1, side, layer})
            if (cell / step % side) paths[cell] += paths[cell - step];
    printf("%u\n", paths.back());
}
