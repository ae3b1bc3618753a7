"""Working on several items at once, in bounded memory, with the results in order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from queue import Queue
from threading import Event, Thread
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

# The cores that this process may use, which in a container are fewer than the machine has.
WORKERS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_AHEAD = 2 * WORKERS


@contextmanager
def _pool() -> Generator[ThreadPoolExecutor, None, None]:
    pool = ThreadPoolExecutor(WORKERS)
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def in_order(work: Callable[[T], R], items: Iterable[T]) -> Generator[R, None, None]:
    """Map in parallel. `items` is read on the caller's thread, as a database cursor must be."""
    pending: deque[Future[R]] = deque()
    with _pool() as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > _AHEAD:
                yield pending.popleft().result()
        yield from (each.result() for each in pending)


def streaming(work: Callable[[T], R], items: Iterable[T]) -> Generator[R, None, None]:
    """Map in parallel. `items` is read on another thread, so no result waits for the next item."""
    pending: Queue[Future[R] | Exception | None] = Queue(_AHEAD)
    stopped = Event()

    def feed(pool: ThreadPoolExecutor) -> None:
        ending = None
        try:
            for item in items:
                pending.put(pool.submit(work, item))
                if stopped.is_set():
                    return
        except Exception as error:
            ending = error
        pending.put(ending)

    with _pool() as pool:
        Thread(target=feed, args=(pool,), daemon=True).start()
        try:
            while (each := pending.get()) is not None:
                if isinstance(each, Exception):
                    raise each
                yield each.result()
        finally:
            stopped.set()
            while not pending.empty():
                pending.get()
