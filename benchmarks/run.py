"""Time every feature through every interface, and print a Markdown table.

    python benchmarks/run.py --corpus essays.jsonl [--only start bulk] [--scale 0.1]

Needs the [dev] extra, a quiet machine, 6 GB of memory, and for the full sizes a corpus of ten
million characters. A command's seconds include its start; Python's and the web's leave it out.
Memory is sampled every 10 ms, and summed over worker processes.
"""

import argparse
import os
import platform
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from inputs import ESSAY, Inputs, Texts
from measuring import HEADING, POLISH, Cost, Row, measure, quickest, verdict, watching
from web import PUPILS, serving, timed

from polish_cli import PolishError, __version__

# Sizes in characters. Where growth is measured, a tenth of the size is run too.
BULK, FORMATS, DOCUMENT, CORPUS = 150_000, 24_000, 40_000, 10_000_000
PAPER_SENTENCES, EVALUATED, TRAINING_STEPS = 3, 200, 20
JOBS = [sys.executable, Path(__file__).with_name("jobs.py")]
IMPORT = "from transformers import T5ForConditionalGeneration"
SECTIONS = ("start", "bulk", "formats", "features", "scaling", "web", "corpus", "models")

Rows = Iterator[Row]


def job(*arguments: object) -> list[Cost]:
    """Return the seconds that a job reports, each with the memory of its whole process."""
    cost = measure(*JOBS, *arguments)
    return [replace(cost, seconds=float(seconds)) for seconds in cost.output.split()]


def speed(what: str, texts: Texts, cost: Cost) -> Row:
    return Row(what, str(texts), cost, f"{texts.characters / cost.seconds:,.0f} characters/s")


def growth(what: str, sizes: list[Texts], costs: list[Cost]) -> Rows:
    """Yield a small and a large run, the second with its cost relative to the first."""
    small, large = (speed(what, *each) for each in zip(sizes, costs, strict=True))
    size, seconds = sizes[1].characters / sizes[0].characters, costs[1].seconds / costs[0].seconds
    yield small
    yield large._replace(
        result=f"{large.result}; {size:.1f}× the input takes {seconds:.1f}× the time",
        target=verdict(f"≤ {1.1 * size:.1f}×", seconds <= 1.1 * size),
    )


@dataclass
class Benchmark:
    """One method for each of SECTIONS."""

    inputs: Inputs
    repeats: int
    shape: str

    def start(self) -> Rows:
        """Cold processes, against importing a Transformers model class."""
        quick = [["--help"], ["--version"], ["lookup", "阳光"]]
        commands = [[*POLISH, *each] for each in (*quick, ["--diff", self.inputs.one_essay()])]
        *costs, cold, imported = quickest([*commands, [sys.executable, "-c", IMPORT]], self.repeats)
        for words, cost in zip(quick, costs, strict=True):
            target = verdict("≤ 0.25 s", cost.seconds <= 0.25)
            yield Row(f"`polish {' '.join(words)}`", "", cost, "", target)
        yield Row("Importing a Transformers model class", "", imported)
        share = cold.seconds / imported.seconds
        target = verdict("≤ 0.33, under 400 MB", share <= 1 / 3 and cold.megabytes < 400)
        yield Row("`polish --diff`", f"{ESSAY} characters", cold, f"{share:.2f} of that", target)

    def bulk(self) -> Rows:
        """Many essays, against the paper's set-up."""
        paper, ours = job("paper", self.shape, PAPER_SENTENCES)
        given = f"one sentence, mean of {PAPER_SENTENCES}"
        yield Row(f"The paper's set-up (LongLM-{self.shape}'s shape, fp32)", given, paper)
        faster = f"{paper.seconds / ours.seconds:.1f}× the paper's"
        yield Row("The same with the longlm engine's decoding", given, ours, faster)
        sizes = [self.inputs.essays(size) for size in (BULK // 10, BULK)]
        costs = [measure(*POLISH, each.path) for each in sizes]
        yield from growth("`polish essays.jsonl`", sizes, costs)
        [python] = job("api", "polish_many", sizes[1].path)
        for what, cost in (("`polish essays.jsonl`", costs[1]), ("`polish_many`", python)):
            rate = sizes[1].sentences / cost.seconds
            result = f"{rate:,.0f} sentences/s, {rate * paper.seconds:,.0f}× the paper's"
            target = verdict("≥ 500×", rate * paper.seconds >= 500)
            yield Row(what, f"{sizes[1].sentences:,} sentences", cost, result, target)

    def formats(self) -> Rows:
        """The same essays in each format."""
        essays = self.inputs.essays(FORMATS)
        costs = {
            name: measure(*POLISH, path, "-o", self.inputs.new_path(path.suffix))
            for name, path in self.inputs.in_every_format(essays).items()
        }
        for name, cost in costs.items():
            ratio = cost.seconds / costs["JSONL"].seconds
            yield Row(f"`polish -o`, {name}", str(essays), cost, f"{ratio:.2f}× JSONL's time")

    def features(self) -> Rows:
        """Each view, amount and engine, and trimming."""
        essays = self.inputs.essays(FORMATS)
        for flags in ("--diff", "--html", "--json --amount rich", "--engine retrieve", "trim"):
            yield speed(f"`polish {flags}`", essays, measure(*POLISH, *flags.split(), essays.path))
        yield Row("`polish trim`", f"{ESSAY} characters", self._cold("trim"))
        yield speed("`Trimmer.trim`", essays, *job("api", "trim", essays.path))

    def scaling(self) -> Rows:
        """One long document, timed from Python so that the start does not flatter the ratio."""
        makers = {"one document": self.inputs.document, "no punctuation": self.inputs.unpunctuated}
        for name, make in makers.items():
            sizes = [make(size) for size in (DOCUMENT // 10, DOCUMENT)]
            costs = job("api", "polish", *(each.path for each in sizes))
            yield from growth(f"`Polisher.polish`, {name}", sizes, costs)

    def web(self) -> Rows:
        """One warm essay, and a class at once. The memory is the server's."""
        essay = self.inputs.one_essay()
        text, essays = essay.read_text("utf-8"), self.inputs.essays(PUPILS * ESSAY)
        given = f"{ESSAY} characters, median of {3 * self.repeats}"
        direct = job("api", "polish", *[essay] * 3 * self.repeats)
        python = replace(direct[0], seconds=statistics.median(each.seconds for each in direct))
        yield Row("`Polisher.polish`", given, python)
        with serving() as server:

            def ask(route: str, text: str) -> None:
                server.post(f"/api/{route}", json={"text": text}).raise_for_status()

            for route in ("polish", "review"):
                with watching(server.process.pid) as cost:
                    times = [timed(ask, route, text)[0] for _ in direct]
                cost.seconds = statistics.median(times)
                ratio = f"{cost.seconds / python.seconds:.2f}× Python's time"
                yield Row(f"`POST /api/{route}`", given, cost, ratio)
            with ThreadPoolExecutor(PUPILS) as pool, watching(server.process.pid) as cost:
                list(pool.map(partial(ask, "polish"), essays.texts))
            yield speed("`POST /api/polish`, all at once", essays, cost)

    def corpus(self) -> Rows:
        """Building a dictionary and a dataset."""
        sizes = [self.inputs.corpus(size) for size in (CORPUS // 10, CORPUS)]
        for name in ("index", "dataset"):
            costs = [measure(*POLISH, name, s.path, "-o", self.inputs.new_path()) for s in sizes]
            small, large = growth(f"`polish {name}`", sizes, costs)
            fast = verdict(
                "≥ 1,000,000 characters/s", sizes[1].characters >= 1e6 * costs[1].seconds
            )
            yield from (small, large._replace(target=f"{large.target}; {fast}"))

    def models(self) -> Rows:
        """Evaluating, and training and running a tiny LongLM."""
        limit, steps = self.inputs.scaled(EVALUATED), self.inputs.scaled(TRAINING_STEPS)
        dataset = self.inputs.new_path()
        measure(*POLISH, "dataset", self.inputs.corpus(CORPUS // 10).path, "-o", dataset)
        cost = measure(*POLISH, "eval", dataset, "--limit", limit)
        yield Row("`polish eval`, two engines", f"up to {limit} of each test set", cost)
        model = self.inputs.new_path()
        flags = ["--base", "tiny", "--max-steps", steps, "--batch-size", 8, "-o", model]
        cost = measure(*POLISH, "train", dataset, *flags)
        yield Row("`polish train --base tiny`", f"{steps} steps of 8 examples", cost)
        cost = self._cold("--model", model)
        yield Row("`polish --model`, with that model", f"{ESSAY} characters", cost)

    def _cold(self, *words: object) -> Cost:
        return measure(*POLISH, *words, self.inputs.one_essay())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--corpus", type=Path, nargs="+", required=True, help="files or folders")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    parser.add_argument("--repeats", type=int, default=3, help="runs of a short command")
    parser.add_argument("--shape", choices=("small", "base", "large"), default="large")
    arguments = parser.parse_args()
    # Measure the product as it is installed: with cached bytecode, and nobody's preferences.
    os.environ["POLISH_CONFIG"] = os.devnull
    for name in ("POLISH_MODEL", "PYTHONDONTWRITEBYTECODE", "OMP_NUM_THREADS"):
        os.environ.pop(name, None)
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            inputs = Inputs(arguments.corpus, CORPUS, arguments.scale, Path(scratch))
        except PolishError as error:
            parser.error(str(error))
        benchmark = Benchmark(inputs, arguments.repeats, arguments.shape)
        machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
        print(f"polish {__version__}, Python {platform.python_version()}, {machine}\n\n{HEADING}")
        for section in arguments.only:
            for row in getattr(benchmark, section)():
                print(row)
    print(f"\nThe run took {time.perf_counter() - began:.0f} s.")


if __name__ == "__main__":
    main()
