"""Comparing systems on a dataset's two test sets, with a signature for every score."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from polish_cli.corpus.examples import TEST_AUTO, TEST_REAL, Example, read_split
from polish_cli.errors import PolishError
from polish_cli.evaluation.measures import signature
from polish_cli.evaluation.rows import Row
from polish_cli.evaluation.systems import System
from polish_cli.hub import fingerprint
from polish_cli.options import EngineChoice, Options

TEST_SETS = (TEST_AUTO, TEST_REAL)

Tracker = Callable[[Iterable[Row], str], Iterable[Row]]


@dataclass(frozen=True)
class Outcome:
    """One system's rows for each test set."""

    name: str
    rows: dict[str, list[Row]]
    signature: str


def read_inputs(
    dataset: Path, splits: Sequence[str], limit: int | None, seed: int
) -> dict[str, list[Example]]:
    """Return a random sample of at most `limit` examples from each split that has any."""
    inputs = {}
    for split in splits:
        if found := list(read_split(dataset, split)):
            too_many = limit is not None and limit < len(found)
            inputs[split] = random.Random(seed).sample(found, limit or 0) if too_many else found
    if not inputs:
        raise PolishError(f"{dataset}: no examples in {' or '.join(splits)}; add more documents")
    return inputs


def compare(
    choices: Sequence[EngineChoice],
    dataset: Path,
    inputs: Mapping[str, Sequence[Example]],
    options: Options,
    raw: bool,
    track: Tracker,
) -> Iterator[Outcome]:
    """Run the systems one after another, so that only one model is in memory."""
    shared = {
        "data": fingerprint(dataset / f"{split}.jsonl" for split in inputs),
        "examples": "+".join(str(len(each)) for each in inputs.values()),
        "selection": "raw" if raw else options.amount,
        "seed": options.seed,
    }
    for choice in choices:
        name = choice.model or str(choice.name)
        system = System(choice, dataset, options, raw)
        rows = {
            split: list(track(system.rows(each), f"{name}, {split}"))
            for split, each in inputs.items()
        }
        yield Outcome(name, rows, signature({**system.settings, **shared}))
        del system
