"""The decorators of tests that were written for Gradescope. fuelgauge reads `weight` and `visibility` from the text."""

from collections.abc import Callable


def weight[Test](*values: object) -> Callable[[Test], Test]:
    return lambda test: test


number = visibility = tags = hide_errors = weight
