"""What formats, folders and long inputs cost, measured through the command line.

    python benchmarks/formats.py [--essays 100] [--records 1000] [--repeats 3]

Needs the [dev] extra, a quiet machine, and Linux or macOS.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import docx

COMMAND = [sys.executable, "-m", "polish_cli", "--no-config"]
EXAMPLE = Path(__file__).parent.parent / "examples" / "essay.txt"
SENTENCES = re.findall(r"[^\s。]+。”?", EXAMPLE.read_text("utf-8"))
ESSAY_PARAGRAPHS, PARAGRAPH_SENTENCES = 8, 4  # about 750 characters, as a pupil writes


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def paragraph(seed: int) -> str:
    return "".join(random.Random(seed).sample(SENTENCES, PARAGRAPH_SENTENCES))


def write_jsonl(path: Path, texts: Iterable[str]) -> None:
    lines = (json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(lines)


def measure(source: Path) -> Cost:
    """Polish into a fresh place, and return the time taken and the peak memory."""
    with tempfile.TemporaryDirectory() as scratch:
        start = time.perf_counter()
        command = [*COMMAND, str(source), "-o", str(Path(scratch, source.name))]
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit(f"polish failed on {source}")
    return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def best(sources: list[Path], repeats: int) -> list[Cost]:
    """Take turns, so that a slow spell does not fall on one source alone."""
    rounds = [[measure(source) for source in sources] for _ in range(repeats)]
    return [min(costs) for costs in zip(*rounds, strict=True)]


def compare_formats(folder: Path, essays: int, repeats: int) -> None:
    sources = [folder / name for name in ("essays.jsonl", "txt", "docx")]
    texts = []
    for number in range(essays):
        seeds = range(number * ESSAY_PARAGRAPHS, (number + 1) * ESSAY_PARAGRAPHS)
        texts.append("".join(f"{paragraph(seed)}\n" for seed in seeds))
        document = docx.Document()
        for line in texts[-1].splitlines():
            document.add_paragraph(line)
        for source in sources[1:]:
            source.mkdir(exist_ok=True)
        (sources[1] / f"{number}.txt").write_text(texts[-1], "utf-8")
        document.save(str(sources[2] / f"{number}.docx"))
    write_jsonl(sources[0], texts)
    costs = best(sources, repeats)
    print(f"{essays} essays (at most 1.3 times the time of JSONL)")
    for source, cost in zip(sources, costs, strict=True):
        print(f"  {source.name:14}{cost.seconds:8.2f} s  x{cost.seconds / costs[0].seconds:.2f}")


def compare_sizes(folder: Path, records: int, repeats: int) -> None:
    sizes = (records, 10 * records)
    sources = [folder / f"{size}.jsonl" for size in sizes]
    for size, source in zip(sizes, sources, strict=True):
        write_jsonl(source, map(paragraph, range(size)))
    costs = best(sources, repeats)
    print("Ten times the records (at most 11 times the time and 1.2 times the memory)")
    for size, cost in zip(sizes, costs, strict=True):
        print(
            f"  {size:<14,}{cost.seconds:8.2f} s  x{cost.seconds / costs[0].seconds:.2f}"
            f"{cost.megabytes:8.0f} MB  x{cost.megabytes / costs[0].megabytes:.2f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("essays", 100), ("records", 1000), ("repeats", 3)):
        parser.add_argument(f"--{name}", type=int, default=default)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare_formats(Path(scratch), arguments.essays, arguments.repeats)
        compare_sizes(Path(scratch), arguments.records, arguments.repeats)


if __name__ == "__main__":
    main()
