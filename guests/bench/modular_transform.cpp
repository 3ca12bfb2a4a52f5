// A number-theoretic transform.
#include <bits/stdc++.h>
using namespace std;

const long long prime = 998244353;

long long power(long long base, long long exponent) { return exponent ? power(base * base % prime, exponent / 2) * (exponent % 2 ? base : 1) % prime : 1; }

int main() {
    vector<long long> values(1 << 17);
    iota(values.begin(), values.end(), 1);
    for (int round = 0; round < 30; round++)
        for (size_t half = values.size() / 2; half; half /= 2) {
            long long root = power(3, (prime - 1) / (2 * half));
            for (size_t start = 0; start < values.size(); start += 2 * half)
                for (long long index = start, turn = 1; index < (long long)(start + half); index++, turn = turn * root % prime) {
                    long long a = values[index], b = values[index + half];
                    values[index] = (a + b) % prime, values[index + half] = (a - b + prime) * turn % prime;
                }
        }
    cout << values[5] << '\n';
}
