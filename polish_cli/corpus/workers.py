"""Analysing the documents of a corpus on every core.

The work is Python, which threads would take turns at, so it goes to processes. loky starts them
afresh on every platform and, unlike multiprocessing, does not run the caller's script again.
"""

import gc
import os
import signal
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from itertools import chain, islice
from multiprocessing import Pipe
from threading import Thread
from typing import Any, TypeVar

from loky import ProcessPoolExecutor, cpu_count

from polish_cli.corpus.reading import Document
from polish_cli.errors import PolishError
from polish_cli.modifiers.extraction import Extractor
from polish_cli.modifiers.parsing import TagParser
from polish_cli.parallel import in_order

R = TypeVar("R")

# A batch is about a tenth of a second's work, and starting a worker costs as much as three.
BATCH_CHARACTERS = 100_000
_BATCHES_TO_REPAY_A_START = 3

_extractor: Extractor  # in a worker, the one that it was started with


def analysed(
    work: Callable[[Document, Extractor], R], documents: Iterable[Document], extractor: Extractor
) -> Generator[R, None, None]:
    """Yield `work`'s result for each document, in order, reading a few batches ahead.

    `work` must be a module's own function. `documents` is read on the caller's thread.
    """
    # LTP spreads its own work over the cores, and a copy for each would take gigabytes.
    cores = cpu_count() if isinstance(extractor.parser, TagParser) else 1
    rest = _batches(documents)
    first = list(islice(rest, cores * _BATCHES_TO_REPAY_A_START))
    workers = len(first) // _BATCHES_TO_REPAY_A_START
    batches = chain(first, rest)
    if workers < 2:
        yield from (work(document, extractor) for batch in batches for document in batch)
        return
    theirs, ours = Pipe(duplex=False)
    given = (extractor, theirs, gc.get_threshold())
    pool = ProcessPoolExecutor(workers, initializer=_start, initargs=given)
    try:
        with theirs, ours, pool:
            futures = (pool.submit(_work_through, work, batch) for batch in batches)
            for results in in_order(Future.result, futures):
                yield from results
    except BrokenExecutor as error:
        raise PolishError("a worker process was killed, perhaps for want of memory") from error


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.text) + 1
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _start(extractor: Extractor, lifeline: Any, thresholds: tuple[int, int, int]) -> None:
    global _extractor
    _extractor = extractor
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C is for the parent to report.
    Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()
    gc.set_threshold(*thresholds)


def _end_with_parent(lifeline: Any) -> None:
    """Nothing is ever sent, so the wait ends only if the parent is killed."""
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(1)


def _work_through(work: Callable[[Document, Extractor], R], batch: list[Document]) -> list[R]:
    return [work(document, _extractor) for document in batch]
