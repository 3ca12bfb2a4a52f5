"""Readies the interpreter for its snapshot, and then runs the program that is attached to the module."""

import _sitebuiltins
import atexit
import builtins
import gc
import io
import marshal
import os
import random
import sys
import threading
import traceback
from collections.abc import Callable
from types import CodeType, ModuleType, TracebackType

import _fuelgauge
import _inline_threads

MAIN = "/dev/module/main.pyc"
BYTECODE = "/dev/module/bytecode"
SOURCE = "/dev/module/source"
LIBRARIES = "/dev/module/libraries"
PYC_HEADER = 16

# Importing these costs a program nothing.
PRELOADED = "array bisect collections copy functools heapq itertools math operator re string time typing"
# With 32-bit sizes, a request that is far too large fails with this and not with a MemoryError.
TOO_LARGE = "cannot fit 'int' into an index-sized integer"


def prepare() -> Callable[[list[str]], int]:
    for name in PRELOADED.split():
        __import__(name)
    for name in ("exit", "quit"):
        setattr(builtins, name, _sitebuiltins.Quitter(name, "Ctrl-D"))
    # Programs take it for a number above any answer, as it is on other judges.
    sys.maxsize = 2**63 - 1
    sys.excepthook = show_exception
    _inline_threads.install()
    # Programs end without finalization, and collections then pass over all that is here now.
    gc.collect()
    gc.freeze()
    return run


def run(arguments: list[str]) -> int:
    library_modules = len(sys.modules)
    try:
        run_main(arguments)
        status = 0
    except SystemExit as request:
        status = exit_status(request.code)
    except BaseException as error:
        status = 1
        if isinstance(error, MemoryError) or (isinstance(error, OverflowError) and str(error) == TOO_LARGE):
            _fuelgauge.wanted_too_much()
        report(error)
    shut_down(library_modules)
    return status


def run_main(arguments: list[str]) -> None:
    with io.FileIO(MAIN) as file:
        code: CodeType = marshal.loads(file.readall()[PYC_HEADER:])
    folder = code.co_filename.rpartition("/")[0]
    # The sources are there for tracebacks to quote.
    sys.path[:] = [f"{BYTECODE}/{folder}", LIBRARIES, *sys.path, BYTECODE, SOURCE, "/"]
    sys.argv = [code.co_filename, *arguments]
    for variable in _fuelgauge.environment():
        name, _, value = variable.partition("=")
        os.environ[name] = value
    random.seed(int.from_bytes(os.urandom(16)))
    # In the snapshot it was an empty file, and now it may be a pipe.
    sys.stdin = open(0, encoding="utf-8", errors="surrogateescape", newline="\n", closefd=False)
    setattr(sys, "__stdin__", sys.stdin)
    # A new module, since the collector would not look at the snapshot's.
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__file__=code.co_filename, __builtins__=builtins)
    exec(code, vars(main))


def exit_status(code: object) -> int:
    if code is None or isinstance(code, int):
        return (code or 0) % 256
    print(code, file=sys.stderr)
    return 1


def report(error: BaseException) -> None:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    try:
        sys.excepthook(type(error), error.with_traceback(frames), frames)
    except Exception:
        os.write(2, type(error).__name__.encode() + b"\n")


def show_exception(kind: type[BaseException], error: BaseException, frames: TracebackType | None) -> None:
    traceback.print_exception(kind, error, frames)


def shut_down(library_modules: int) -> None:
    """Does the part of finalization that a program can see: exit handlers, destructors and unflushed files."""
    for callback in reversed(getattr(threading, "_threading_atexits")):
        callback()
    atexit._run_exitfuncs()
    flush_streams()
    own_modules = ["__main__", *list(sys.modules)[library_modules:]]
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    for name in own_modules:
        sys.modules.pop(name, None)
    gc.collect()
    flush_streams()


def flush_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "flush") and not getattr(stream, "closed", False):
            stream.flush()
