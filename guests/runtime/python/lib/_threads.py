"""Puts threads that take turns in the place of the system's, in `_thread`, `time` and `asyncio`."""

import _thread
import sys
import time
import traceback
from collections.abc import Callable
from functools import wraps
from typing import Any

import _fuelgauge
import _turns

LEAST_STACK = 32768

_acquire_in_c = _thread.LockType.acquire
_sleep_alone = time.sleep
_awaited_at_exit: list["ThreadHandle"] = []
_stack_size = 0


class ThreadHandle:
    def __init__(self, ident: int = 0) -> None:
        self.ident = ident
        self._is_done = False

    def is_done(self) -> bool:
        return self._is_done

    def _set_done(self) -> None:
        self._is_done = True

    def join(self, timeout: float | None = None) -> None:
        if not self.ident:
            raise RuntimeError("thread not started")
        if self._is_done:
            return
        if self.ident == _thread.get_ident():
            raise RuntimeError("Cannot join current thread")
        _turns.wait_until(self.is_done, None if timeout is None or timeout < 0 else timeout)


def start_joinable_thread(
    function: Callable[[], object], handle: ThreadHandle | None = None, daemon: bool = True
) -> ThreadHandle:
    started = handle or ThreadHandle()
    if started.ident:
        raise RuntimeError("thread already started")

    def body() -> None:
        try:
            function()
        except SystemExit:
            pass
        except MemoryError:
            _fuelgauge.wanted_too_much()
            _turns.end_run(traceback.format_exc())
        except BaseException:
            print(f"Exception ignored in thread started by {function!r}:", file=sys.stderr)
            traceback.print_exc()
        finally:
            started._set_done()
            if not daemon:
                _awaited_at_exit.remove(started)

    started.ident = _turns.start(body)
    if not daemon:
        _awaited_at_exit.append(started)
    return started


def start_new_thread(function: Callable[..., object], args: tuple[object, ...], kwargs: Any = None) -> int:
    if not callable(function) or not isinstance(args, tuple):
        raise TypeError("expected a callable and a tuple")
    return start_joinable_thread(lambda: function(*args, **kwargs or {})).ident


def join_all() -> None:
    while _awaited_at_exit:
        _awaited_at_exit[0].join()


def stack_size(size: int = 0) -> int:
    """The stack may take the whole memory limit, so the size is only remembered."""
    global _stack_size
    if size < 0 or 0 < size < LEAST_STACK:
        raise ValueError(f"size not valid: {size} bytes")
    previous = _stack_size
    _stack_size = size
    return previous


def acquire(lock: _thread.LockType, blocking: bool = True, timeout: float = -1) -> bool:
    """Waits in Python, where the thread can be suspended. The built-in method does the rest."""
    if blocking and lock.locked() and (timeout == -1 or 0 < timeout <= _thread.TIMEOUT_MAX):
        _turns.wait_until(lambda: not lock.locked(), None if timeout == -1 else timeout)
        return _acquire_in_c(lock, False)
    return _acquire_in_c(lock, blocking, timeout)


@wraps(time.sleep)
def sleep(seconds: float, /) -> None:
    if _turns.count() and seconds >= 0:
        _turns.wait_until(lambda: False, seconds)
    else:
        _sleep_alone(seconds)


def wait_for_events(loop: Any, timeout: float | None) -> Any:
    """Stands for an event loop's call of its selector. Files are always ready, so only timers and threads are awaited."""
    if loop._selector.get_map():
        return loop._selector.select(timeout)
    if timeout != 0 or _turns.count():
        _turns.wait_until(lambda: vars(loop).get("_is_woken"), timeout)
    loop._is_woken = False
    return []


def install() -> None:
    """`threading` copies these names, so this must come before it is imported."""
    vars(_thread).update(
        _ThreadHandle=ThreadHandle,
        _make_thread_handle=ThreadHandle,
        _count=_turns.count,
        _shutdown=join_all,
        stack_size=stack_size,
        start_joinable_thread=start_joinable_thread,
        start_new=start_new_thread,
        start_new_thread=start_new_thread,
    )
    setattr(_thread.LockType, "acquire", acquire)
    setattr(time, "sleep", sleep)
