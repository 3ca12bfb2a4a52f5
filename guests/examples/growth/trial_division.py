"""The number of divisors of n."""

from math import isqrt

n = int(input())
print(sum(1 if divisor * divisor == n else 2 for divisor in range(1, isqrt(n) + 1) if n % divisor == 0))
