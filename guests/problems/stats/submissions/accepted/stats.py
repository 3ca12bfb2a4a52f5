def mean(values: list[float]) -> float:
    if not values:
        raise ValueError("there are no values")
    return sum(values) / len(values)


def median(values: list[float]) -> float:
    ordered = sorted(values)
    return mean([ordered[len(ordered) // 2], ordered[(len(ordered) - 1) // 2]])
