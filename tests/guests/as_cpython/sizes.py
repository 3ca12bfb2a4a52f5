"""What depends on the size of a word."""

import array
import itertools
import struct
import sys

print(sys.maxsize, len(range(10**10)), list(itertools.islice("abc", sys.maxsize)))
print(hash(2**61), hash(-1), hash(0.1), hash((1, 2, 3)), hash(frozenset({1, 2})))
print({(row, column) for row in range(4) for column in range(4)}, {10**power for power in range(20)})
print(struct.calcsize("lPn"), array.array("l").itemsize, sys.getsizeof([]), sys.getsizeof(2**40))
