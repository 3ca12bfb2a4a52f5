"""Enough of `resource` for programs that raise their stack limit. The sandbox's limits cannot be changed."""

RLIMIT_CPU, RLIMIT_FSIZE, RLIMIT_DATA, RLIMIT_STACK, RLIMIT_CORE, RLIMIT_RSS = range(6)
RLIMIT_AS = 9
RLIM_INFINITY = -1
error = OSError


def getrlimit(resource: int) -> tuple[int, int]:
    return RLIM_INFINITY, RLIM_INFINITY


def setrlimit(resource: int, limits: tuple[int, int]) -> None:
    pass


def getpagesize() -> int:
    return 65536
