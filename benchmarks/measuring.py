"""The time and peak memory of a command, and the table that they go in."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from threading import Event, Thread
from typing import NamedTuple

import psutil

POLISH = [sys.executable, "-m", "polish_cli"]
HEADING = "| What | Input | Seconds | Peak MB | Result | Target |\n|---|---|--:|--:|---|---|"

_SAMPLE_SECONDS = 0.01
_SAMPLES_BETWEEN_SEARCHES = 25  # Finding a process's children is slow enough to distort a timing.


@dataclass
class Cost:
    seconds: float = 0
    megabytes: float = 0
    output: str = ""


class Row(NamedTuple):
    what: str
    input: str
    cost: Cost
    result: str = ""
    target: str = ""

    def __str__(self) -> str:
        figures = f"{self.cost.seconds:.3f}", f"{self.cost.megabytes:,.0f}"
        return f"| {' | '.join([self.what, self.input, *figures, self.result, self.target])} |"


def verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else '**missed**'}"


@contextmanager
def watching(pid: int) -> Iterator[Cost]:
    """Time a block, and sample the resident memory of a process and its children, summed."""
    cost, over = Cost(), Event()

    def sample(root: psutil.Process) -> None:
        family = [root]
        for number in count(1):
            with suppress(psutil.Error):
                if number % _SAMPLES_BETWEEN_SEARCHES == 0:
                    family = [root, *root.children(recursive=True)]
                resident = sum(each.memory_info().rss for each in family)
                cost.megabytes = max(cost.megabytes, resident / 1e6)
            if over.wait(_SAMPLE_SECONDS):
                return

    sampler = Thread(target=sample, args=(psutil.Process(pid),))
    start = time.perf_counter()
    sampler.start()
    try:
        yield cost
    finally:
        cost.seconds = time.perf_counter() - start
        over.set()
        sampler.join()


def measure(*command: object) -> Cost:
    """Run a command once, in a new process. A failure ends the benchmark."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        with watching(process.pid) as cost:
            process.wait()
        cost.seconds = time.perf_counter() - start
        for file in (output, errors):
            file.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(words)} failed:\n{errors.read().decode(errors='replace')}")
        cost.output = output.read().decode(errors="replace")
    return cost


def quickest(commands: list[list[object]], repeats: int) -> list[Cost]:
    """Run the commands by turns, so that a slow spell falls on all, and keep each one's best."""
    rounds = [[measure(*command) for command in commands] for _ in range(repeats)]
    return [min(costs, key=lambda cost: cost.seconds) for costs in zip(*rounds, strict=True)]
