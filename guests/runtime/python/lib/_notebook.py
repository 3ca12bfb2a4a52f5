"""Runs the cells of a notebook."""

import builtins
import linecache
from types import CodeType
from typing import Any

# The flag of code that has `await` outside any function.
IS_COROUTINE = 0x80


def display(*values: object) -> None:
    for value in values:
        print(repr(value))


def run(cells: list[tuple[str, CodeType]], names: dict[str, Any]) -> None:
    setattr(builtins, "display", display)
    loop = None
    for source, code in cells:
        # An entry without a time of change is never checked against a file.
        linecache.cache[code.co_filename] = (len(source), None, (source + "\n").splitlines(True), code.co_filename)
        result = eval(code, names)
        if code.co_flags & IS_COROUTINE:
            import asyncio

            loop = loop or asyncio.new_event_loop()
            loop.run_until_complete(result)
