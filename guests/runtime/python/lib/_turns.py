"""Lets threads take turns. One runs until it waits, and then the one that has been ready for longest goes on.

A waiting thread is suspended if it can be. The main thread cannot, nor one that has a C function among its callers,
as in a `with` statement that waits for its lock. Such a thread runs the others on top of its own stack, and is buried
there until they give way.
"""

import _thread
import os
import sys
import traceback
from collections.abc import Callable
from time import monotonic
from time import sleep as sleep_alone

import _suspension

MAIN_IDENT = _thread.get_ident()
# Linux puts a thread's stack of 8 MiB and a guard page between one identity and the next.
IDENT_STEP = (8 << 20) + 4096
DEADLOCK = "deadlock: every thread is waiting, and none has a timeout"
BURIED = "threads wait for each other inside calls from built-in functions, where the sandbox cannot suspend them"


class Waiter:
    def __init__(self, is_ready: Callable[[], object], timeout: float | None, go_on: Callable[[], None] | None) -> None:
        self.is_ready = is_ready
        self.deadline = None if timeout is None else monotonic() + timeout
        # A waiter that was not suspended has none.
        self.go_on = go_on

    def is_over(self, now: float) -> bool:
        return bool(self.is_ready()) or (self.deadline is not None and self.deadline <= now)


waiters: list[Waiter] = []
_resumers: dict[int, Callable[[], None]] = {}
_last_ident = MAIN_IDENT


def start(body: Callable[[], None]) -> int:
    """Queues a new thread, and gives its identity."""
    global _last_ident
    ident = _last_ident = _last_ident - IDENT_STEP
    thread = _suspension.new_thread(ident)

    def run() -> None:
        try:
            body()
        finally:
            del _resumers[ident]

    _resumers[ident] = lambda: _suspension.resume(thread, run)
    waiters.append(Waiter(lambda: True, None, _resumers[ident]))
    return ident


def count() -> int:
    """How many threads there are beside the main one."""
    return len(_resumers)


def wait_until(is_ready: Callable[[], object], timeout: float | None) -> bool:
    """Gives the other threads their turn, until the condition holds or the time is up."""
    if _suspension.can_suspend():
        waiters.append(Waiter(is_ready, timeout, _resumers[_thread.get_ident()]))
        _suspension.suspend()
    else:
        own = Waiter(is_ready, timeout, None)
        waiters.append(own)
        try:
            while go_on := next_in_turn(own).go_on:
                go_on()
        finally:
            if own in waiters:
                waiters.remove(own)
    return bool(is_ready())


def next_in_turn(own: Waiter) -> Waiter:
    now = monotonic()
    while True:
        for index, waiter in enumerate(waiters):
            if (waiter.go_on or waiter is own) and waiter.is_over(now):
                return waiters.pop(index)
        deadlines = [it.deadline for it in waiters if (it.go_on or it is own) and it.deadline is not None]
        if not deadlines:
            give_up(BURIED if any(it.deadline is not None or it.is_ready() for it in waiters) else DEADLOCK)
        now = min(deadlines)
        sleep_alone(max(now - monotonic(), 0))


def give_up(reason: str) -> None:
    if _thread.get_ident() == MAIN_IDENT:
        raise RuntimeError(reason)
    print("Traceback (most recent call last):", file=sys.stderr)
    traceback.print_stack(sys._getframe(3))
    end_run(f"RuntimeError: {reason}\n")


def end_run(last_words: str) -> None:
    """An exception would end only its own thread, and the run could then pass for one that went well."""
    sys.stdout.flush()
    print(last_words, end="", file=sys.stderr, flush=True)
    os._exit(1)
