"""Gives the compiler the stack that its deep recursion needs, without harm to the program that calls it."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from .limits import MAX_CALL_DEPTH

T = TypeVar("T")
_STACK_BYTES = 2048 * MAX_CALL_DEPTH
#: The recursion limit, the parser and the prelude are shared, so threads compile in turn.
_COMPILING = threading.Lock()


def _with_recursion_limit(work: Callable[[], T]) -> T:
    with _COMPILING:
        previous = sys.getrecursionlimit()
        sys.setrecursionlimit(MAX_CALL_DEPTH)  # a lazy fold nests once for each element
        try:
            return work()
        finally:
            sys.setrecursionlimit(previous)


def with_deep_stack(work: Callable[[], T]) -> T:
    """Before Python 3.12, deep calls overflow the C stack and crash, so they run in a thread with a large one."""
    if sys.version_info >= (3, 12):
        return _with_recursion_limit(work)
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(_with_recursion_limit(work))
        except BaseException as error:
            outcome.set_exception(error)

    with _COMPILING:
        previous = threading.stack_size(_STACK_BYTES)
        try:
            threading.Thread(target=run, daemon=True).start()  # a daemon, so that Ctrl-C need not wait for it
        finally:
            threading.stack_size(previous)
    return outcome.result()
