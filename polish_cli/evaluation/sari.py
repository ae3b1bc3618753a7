"""SARI (Xu et al., 2016), with the conventions of its authors' script: 0/0 is 0."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean, harmonic_mean
from typing import NamedTuple

from polish_cli.text.characters import HAN

_ALONE = f"{HAN}\u3001-\u303f\uff01-\uff65"  # with Chinese punctuation
_TOKEN = re.compile(rf"[{_ALONE}]|[^{_ALONE}\s]+")
_ORDERS = (1, 2, 3, 4)

Grams = Counter[tuple[str, ...]]


class Sari(NamedTuple):
    """The parts, from 0 to 100: F1 for adding and for keeping, and precision for deleting."""

    add: float
    keep: float
    delete: float

    @property
    def score(self) -> float:
        """SARI itself."""
        return fmean(self)


def tokens(text: str) -> list[str]:
    """Split lower-cased text into Chinese characters and space-separated words."""
    return _TOKEN.findall(text.lower())


def sari(source: str, output: str, references: Sequence[str]) -> Sari:
    """Score one output against its source and at least one reference."""
    copies = len(references)
    # Source and output count once for each reference, so that all three are on one scale.
    sides = [tokens(source)] * copies, [tokens(output)] * copies, list(map(tokens, references))
    orders = [_parts(*(_grams(side, order) for side in sides)) for order in _ORDERS]
    return Sari(*(100 * fmean(part) for part in zip(*orders, strict=True)))


def _grams(texts: Iterable[list[str]], order: int) -> Grams:
    return Counter(
        tuple(text[n : n + order]) for text in texts for n in range(len(text) - order + 1)
    )


def _parts(source: Grams, output: Grams, wanted: Grams) -> tuple[float, float, float]:
    added, to_add = (Counter(each.keys() - source.keys()) for each in (output, wanted))
    deleted = source - output
    return (
        _f1(added, to_add),
        _f1(source & output, source & wanted),
        _share(deleted - wanted, deleted),
    )


def _f1(done: Grams, due: Grams) -> float:
    right = done & due
    return harmonic_mean([_share(right, done), _share(right, due)])


def _share(part: Grams, whole: Grams) -> float:
    return fmean(part[gram] / count for gram, count in whole.items()) if whole else 0
