"""Says why a process cannot be started, wherever a program tries."""

import errno
import os
from typing import NoReturn

REASON = "the sandbox runs one process, and cannot start another"
# As in C, the commands with which students tend their console do nothing.
CONSOLE_COMMANDS = ("pause", "cls", "clear", "color", "chcp", "title", "mode")


def refuse(*arguments: object, **options: object) -> NoReturn:
    raise OSError(errno.ENOTSUP, REASON)


def system(command: str) -> int:
    if command and not os.fsdecode(command).lower().startswith(CONSOLE_COMMANDS):
        refuse()
    return 0


def missing_from_os(name: str) -> NoReturn:
    """Libraries ask whether these exist, so they must not."""
    reason = f": {REASON}" if name.startswith(("fork", "exec", "spawn", "posix_spawn", "kill", "wait")) else ""
    raise AttributeError(f"module 'os' has no attribute {name!r}{reason}", name=name, obj=os)


def getuid() -> int:
    """The one user, who owns every file. `geteuid` must not exist, or `tarfile` would take the user for root."""
    return 0


def umask(mask: int) -> int:
    """Files have no permissions here, so the usual mask stays."""
    return 0o022


def install() -> None:
    vars(os).update(system=system, pipe=refuse, getuid=getuid, umask=umask, __getattr__=missing_from_os)
