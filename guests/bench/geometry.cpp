// Distances and angles between points.
#include <bits/stdc++.h>
using namespace std;

int main() {
    mt19937 random;
    vector<complex<double>> points;
    for (int index = 0; index < 1500; index++) {
        double x = random() % 10000, y = random() % 10000;
        points.push_back({x, y});
    }
    double sum = 0;
    for (auto a : points)
        for (auto b : points) sum += sqrt(norm(a - b)) * cos(arg(a - b)) * sin(real(a));
    printf("%.0f\n", sum);
}
