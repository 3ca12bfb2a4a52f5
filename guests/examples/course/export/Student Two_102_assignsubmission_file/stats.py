def mean(values: list[float]) -> float:
    if not values:
        raise ValueError("there are no values")
    return sum(values) / len(values)


def median(values: list[float]) -> float:
    values.sort()
    return values[len(values) // 2]
