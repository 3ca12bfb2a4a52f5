"""Threads without concurrency: each runs to its end when it is started, and a daemon when it is joined.

That is enough for the idiom that starts one thread to get a larger stack.
"""

import _thread
import sys
import threading
import time
from typing import Any

_stack_size = 0


def install() -> None:
    for name, method in (("start", start), ("join", join), ("is_alive", is_alive)):
        setattr(threading.Thread, name, method)
    for module in (threading, _thread):
        setattr(module, "stack_size", stack_size)
    setattr(threading.Condition, "wait", wait)


def stack_size(size: int = 0) -> int:
    """The stack may take the whole memory limit, so the size is only remembered."""
    global _stack_size
    previous, _stack_size = _stack_size, size
    return previous


def start(thread: Any) -> None:
    if thread._started.is_set():
        raise RuntimeError("threads can only be started once")
    thread._started.set()
    thread._is_waiting = True
    if not thread.daemon:
        join(thread)


def join(thread: Any, timeout: float | None = None) -> None:
    if not vars(thread).pop("_is_waiting", False):
        return
    try:
        thread.run()
    except MemoryError:
        raise
    except BaseException:
        threading.excepthook(threading.ExceptHookArgs((*sys.exc_info(), thread)))


def is_alive(thread: Any) -> bool:
    return "_is_waiting" in vars(thread)


def wait(condition: threading.Condition, timeout: float | None = None) -> bool:
    if timeout is None:
        raise RuntimeError("this waits for another thread, but the sandbox runs threads one after another")
    time.sleep(max(timeout, 0))
    return False
