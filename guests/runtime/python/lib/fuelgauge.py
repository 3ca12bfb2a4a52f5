"""Regions: stretches of a program that the report lists with their calls, time and heap.

with fuelgauge.region("sort"):
    numbers.sort()
"""

from _fuelgauge import begin, end

__all__ = ["begin", "end", "region"]


class region:
    def __init__(self, name: str) -> None:
        self.name = name

    def __enter__(self) -> None:
        begin(self.name)

    def __exit__(self, *exception: object) -> None:
        end(self.name)
