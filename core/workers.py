"""The process's one thread pool, and the way long work reports and is cancelled."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress = Callable[[float], None]
"""Told the share of the work that is done, on the caller's thread. It cancels the work by raising."""

THREADS = int(os.environ.get("SPLITSCOPE_THREADS", 0)) or min(8, os.cpu_count() or 1)

_this_thread = threading.local()
_pool = ThreadPoolExecutor(THREADS, "splitscope", lambda: setattr(_this_thread, "in_pool", True))


def unreported(share: float) -> None:
    """The `Progress` of work that nobody watches."""


def reported(results: Iterator[Result], count: int, progress: Progress) -> Iterator[Result]:
    """Pass on `count` results, reporting after each."""
    for done, result in enumerate(results, 1):
        progress(done / count)
        yield result


def part_of(progress: Progress, part: int, parts: int) -> Progress:
    """The progress of one of several equal parts of some work."""
    return lambda share: progress((part + share) / parts)


def threads_at_hand() -> int:
    """Inside a pool task there is only its own thread: no task waits on the pool."""
    return 1 if getattr(_this_thread, "in_pool", False) else THREADS


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield `work(item)` for each item, in order.

    Only a few tasks are queued at a time, so visitors take turns on the pool and an abandoned loop leaves little
    behind.
    """
    if threads_at_hand() == 1:
        yield from map(work, items)
        return
    queued: deque[Future[Result]] = deque()
    try:
        for item in items:
            queued.append(_pool.submit(work, item))
            if len(queued) > THREADS:
                yield queued.popleft().result()
        while queued:
            yield queued.popleft().result()
    finally:
        for task in queued:
            task.cancel()


def share_out(work: Callable[[Item], Result], items: Iterable[Item], *, worthwhile: bool = True) -> list[Result]:
    """Return `[work(item) for item in items]`, for short tasks that the caller waits on.

    The caller works too, and takes back whatever the pool has not begun, so one tree is never stuck behind another
    visitor's forest.
    """
    waiting = deque(enumerate(items))
    if len(waiting) < 2 or not worthwhile or threads_at_hand() == 1:
        return [work(item) for _, item in waiting]
    results: dict[int, Result] = {}

    def drain() -> None:
        while True:
            try:
                position, item = waiting.popleft()
            except IndexError:
                return
            results[position] = work(item)

    helpers = [_pool.submit(drain) for _ in range(min(THREADS, len(waiting)) - 1)]
    drain()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return [results[position] for position in range(len(results))]
