// Multiplies matrices of doubles.
#include <bits/stdc++.h>
using namespace std;

int main() {
    const int size = 250;
    vector<vector<double>> a(size, vector<double>(size)), product = a;
    for (int index = 0; index < size * size; index++) a[index / size][index % size] = index % 17 / 2000.0;
    for (int round = 0; round < 12; round++, swap(a, product))
        for (int i = 0; i < size; i++)
            for (int j = 0; j < size; j++) {
                double sum = i == j;
                for (int k = 0; k < size; k++) sum += a[i][k] * a[k][j] / 4;
                product[i][j] = sum;
            }
    printf("%.6f\n", a[3][4]);
}
