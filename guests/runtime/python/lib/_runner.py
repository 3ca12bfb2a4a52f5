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
import traceback
from collections.abc import Callable
from types import CodeType, ModuleType, TracebackType

import _fuelgauge
import _processes
import _threads
import _turns

MAIN = "/dev/module/main.pyc"
BYTECODE = "/dev/module/bytecode"
SOURCE = "/dev/module/source"
LIBRARIES = "/dev/module/libraries"
PYC_HEADER = 16

# Importing these costs a program nothing.
PRELOADED = "array bisect collections copy functools heapq itertools math operator re string threading time typing"
PRELOADED_WITH_NUMPY = "numpy numpy.fft numpy.linalg numpy.random"
HAS_NUMPY = "numpy.random.mtrand" in sys.builtin_module_names


def prepare() -> Callable[[list[str]], int]:
    _processes.install()
    _threads.install()
    for name in PRELOADED.split() + (PRELOADED_WITH_NUMPY.split() if HAS_NUMPY else []):
        __import__(name)
    for name in ("exit", "quit"):
        setattr(builtins, name, _sitebuiltins.Quitter(name, "Ctrl-D"))
    sys.excepthook = show_exception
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
        if isinstance(error, MemoryError):
            _fuelgauge.wanted_too_much()
        report(error)
    shut_down(library_modules)
    return status


def run_main(arguments: list[str]) -> None:
    with io.FileIO(MAIN) as file:
        code: CodeType | list[tuple[str, CodeType]] = marshal.loads(file.readall()[PYC_HEADER:])
    entry = code.co_filename if isinstance(code, CodeType) else code[0][1].co_filename.rpartition(", cell ")[0]
    folder = entry.rpartition("/")[0]
    # The sources are there for tracebacks to quote.
    sys.path[:] = [f"{BYTECODE}/{folder}", LIBRARIES, *sys.path, BYTECODE, SOURCE, "/"]
    sys.argv = [entry, *arguments]
    for variable in _fuelgauge.environment():
        name, _, value = variable.partition("=")
        os.environ[name] = value
    random.seed(int.from_bytes(os.urandom(16)))
    if HAS_NUMPY:
        sys.modules["numpy.random"].seed(int.from_bytes(os.urandom(4)))
    # In the snapshot it was an empty file, and now it may be a pipe.
    sys.stdin = open(0, encoding="utf-8", errors="surrogateescape", newline="\n", closefd=False)
    setattr(getattr(sys.stdin.buffer, "raw"), "name", "<stdin>")
    setattr(sys, "__stdin__", sys.stdin)
    # A new module, since the collector would not look at the snapshot's.
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__file__=entry, __builtins__=builtins)
    if isinstance(code, CodeType):
        exec(code, vars(main))
    else:
        __import__("_notebook").run(code, vars(main))


def exit_status(code: object) -> int:
    if code is None or isinstance(code, int):
        return (code or 0) % 256
    print(code, file=sys.stderr)
    return 1


def report(error: BaseException) -> None:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__") in (__name__, "_notebook"):
        frames = frames.tb_next
    try:
        sys.excepthook(type(error), error.with_traceback(frames), frames)
    except Exception:
        os.write(2, type(error).__name__.encode() + b"\n")


def show_exception(kind: type[BaseException], error: BaseException, frames: TracebackType | None) -> None:
    traceback.print_exception(kind, error, frames)


def shut_down(library_modules: int) -> None:
    """Does the part of finalization that a program can see: exit handlers, destructors and unflushed files."""
    try:
        sys.modules["threading"]._shutdown()
    except RuntimeError:
        _turns.end_run(traceback.format_exc())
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
