"""`_fuelgauge` for a native run. It writes the same records as fuelgauge_native.h, without a figure for the heap."""

import atexit
import os
import time

# Of each region: its calls, its depth and its time.
_regions: dict[str, list[int]] = {}


def begin(name: str) -> None:
    region = _regions.setdefault(name, [0, 0, 0])
    region[0] += 1
    region[1] += 1
    if region[1] == 1:
        region[2] -= time.perf_counter_ns()


def end(name: str) -> None:
    now, region = time.perf_counter_ns(), _regions.get(name)
    if region and region[1]:
        region[1] -= 1
        region[2] += 0 if region[1] else now


@atexit.register
def _write() -> None:
    with open(os.environ.get("FUELGAUGE_REGIONS", os.devnull), "a", encoding="utf-8") as file:
        now = time.perf_counter_ns()
        records = [(calls, spent + (now if depth else 0), name) for name, (calls, depth, spent) in _regions.items()]
        file.writelines(f"{calls} {spent} 0 {name}\0" for calls, spent, name in records)
