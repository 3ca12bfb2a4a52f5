"""The first n rows of Pascal's triangle, modulo 101."""

rows = [[1]]
for _ in range(int(input())):
    rows.append([(left + right) % 101 for left, right in zip([0, *rows[-1]], [*rows[-1], 0], strict=True)])
print(sum(rows[-1]))
