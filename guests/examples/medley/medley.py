"""A sort, a hash map and a table of dynamic programming. Each file here does the same in its own language."""

state = 1
numbers: list[int] = []
for _ in range(1_000_000):
    state = state * 48271 % 2147483647
    numbers.append(state)

counts: dict[int, int] = {}
for number in numbers:
    counts[number % 100_003] = counts.get(number % 100_003, 0) + 1

best = [0] * 10_001
for item in numbers[:500]:
    weight, value = item % 97 + 1, item % 1009
    for room in range(10_000, weight - 1, -1):
        best[room] = max(best[room], best[room - weight] + value)

numbers.sort()
print(numbers[500_000], len(counts), best[10_000])
