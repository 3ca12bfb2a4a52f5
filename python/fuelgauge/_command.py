"""Starts the `fuelgauge` command, and hears what it says."""

from __future__ import annotations

import collections
import contextlib
import functools
import json
import os
import queue
import subprocess
import sys
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO

from ._results import Json

DISTRIBUTION = "fuelgauge-sandbox"
PROGRAM_FAILED = 1
TOOL_FAILED = 2
KEPT_LINES = 1000
REPEATED_FLAGS = {"python_packages": "python_package"}
UNITS_OF_NUMBERS = {"time_limit": "s", "memory_limit": "B", "stack_limit": "B", "output_limit": "B"}


class Error(Exception):
    """A failure of fuelgauge or of its use. It is never a verdict on a program."""


def executable() -> Path:
    """The command that this package starts: `FUELGAUGE_COMMAND` if that is set, or else the one in its own wheel."""
    chosen = os.environ.get("FUELGAUGE_COMMAND")
    return Path(chosen) if chosen else _installed_executable()


@functools.cache
def _installed_executable() -> Path:
    # This import is slow, and every session of pytest imports this file.
    import importlib.metadata

    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        for file in importlib.metadata.files(DISTRIBUTION) or []:
            if file.name in ("fuelgauge", "fuelgauge.exe"):
                return Path(os.path.abspath(str(file.locate())))
    raise Error("the fuelgauge command is not installed with this package: set FUELGAUGE_COMMAND")


def flags(options: Mapping[str, object]) -> Iterator[str]:
    """Keyword arguments as flags. A value is joined to its name, so that it cannot be read as another flag."""
    for key, given in options.items():
        flag = "--" + REPEATED_FLAGS.get(key, key).replace("_", "-")
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is True:
                yield flag
            elif isinstance(value, int | float) and key in UNITS_OF_NUMBERS:
                yield f"{flag}={value:.9f}".rstrip("0").rstrip(".") + UNITS_OF_NUMBERS[key]
            elif value is not None and value is not False:
                yield f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"


class Process:
    """The running command. Leaving the `with` block ends it.

    Its input and its messages each have a thread, so that no full pipe can hold up the reader of its output.
    """

    def __init__(self, arguments: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        try:
            self._child = subprocess.Popen([executable(), *arguments], stdin=pipe, stdout=pipe, stderr=pipe)
        except OSError as cause:
            raise Error(f"cannot start {executable()}: {cause.strerror}") from cause
        assert self._child.stdout
        self._output = self._child.stdout
        self._unsent: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._lines: collections.deque[str] = collections.deque(maxlen=KEPT_LINES)
        self._warnings: list[str] = []
        self._listener = threading.Thread(target=self._listen, args=[self._child.stderr], daemon=True)
        self._listener.start()
        threading.Thread(target=self._feed, args=[self._child.stdin], daemon=True).start()

    def __enter__(self) -> Process:  # noqa: PYI034, since Python 3.10 has no `Self`.
        return self

    def __exit__(self, *failure: object) -> None:
        self.end_input()
        self._child.kill()
        self._child.wait()
        self._output.close()

    def _feed(self, pipe: IO[bytes]) -> None:
        # If the command has stopped reading, its own messages say why.
        with contextlib.suppress(OSError), pipe:
            while (line := self._unsent.get()) is not None:
                pipe.write(line)
                if self._unsent.empty():
                    pipe.flush()

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe:
            for line in (raw.decode(errors="replace").rstrip() for raw in pipe):
                if line.startswith("setting up: "):
                    # A first use can take minutes, and should not look like a hang.
                    print(f"fuelgauge: {line}", file=sys.stderr)
                elif line.startswith("warning: "):
                    self._warnings.append(line.removeprefix("warning: "))
                else:
                    self._lines.append(line)

    def send(self, line: bytes) -> None:
        self._unsent.put(line)

    def end_input(self) -> None:
        self._unsent.put(None)

    def receive(self) -> Json:
        """The next line of JSON."""
        return self._parse(self._output.readline())

    def report(self) -> Json:
        """The JSON of a command that reads nothing, once it has ended."""
        self.end_input()
        report = self._parse(self._output.read())
        self.wait()
        return report

    def _parse(self, written: bytes) -> Json:
        try:
            parsed: Json = json.loads(written)
        except ValueError:
            raise self._failure() from None
        return parsed

    def wait(self) -> int:
        """The exit status. What the command said is whole once this returns, and its warnings are issued."""
        status = self._child.wait()
        self._listener.join()
        while self._warnings:
            warnings.warn(self._warnings.pop(0), stacklevel=1)
        return status

    def messages(self) -> str:
        return "\n".join(self._lines)

    def _failure(self) -> Error:
        self.end_input()
        status = self.wait()
        _, found, cause = ("\n" + self.messages()).partition("\nerror: ")
        if found and status == TOOL_FAILED:
            return Error(cause.partition("\nUsage: ")[0].strip())
        return Error(f"fuelgauge ended with status {status}. {self.messages()}".strip())
