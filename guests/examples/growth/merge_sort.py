"""Merge sort. It reads what numbers.c prints."""


def sort(values: list[int]) -> list[int]:
    if len(values) < 2:
        return values
    half = len(values) // 2
    left, right = sort(values[:half]), sort(values[half:])
    merged = []
    while left and right:
        merged.append(left.pop() if left[-1] > right[-1] else right.pop())
    return (left or right) + merged[::-1]


n = int(input())
print(sort([int(input()) for _ in range(n)])[n // 2])
