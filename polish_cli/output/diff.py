"""Insertions and deletions marked in place."""

from collections.abc import Iterable
from itertools import chain, pairwise

from polish_cli.edits import Result, pieces
from polish_cli.text.characters import Span
from polish_cli.text.escaping import harmless

_GREEN, _RED, _PLAIN = "\x1b[1;4;32m", "\x1b[9;31m", "\x1b[0m"


def diff(result: Result, colour: bool) -> str:
    """Return the polished text with each insertion green, or else as {+鲜艳的+}."""
    marks = (_GREEN, _PLAIN) if colour else ("{+", "+}")
    return _marked(pieces(result.source, result.edits), *marks)


def deletion_diff(source: str, deleted: Iterable[Span], colour: bool) -> str:
    """Return `source` with each deleted (start, end) span red, or else as [-美丽的-]."""
    cuts = [0, *chain.from_iterable(sorted(deleted)), len(source)]
    marks = (_RED, _PLAIN) if colour else ("[-", "-]")
    return _marked((source[start:end] for start, end in pairwise(cuts)), *marks)


def _marked(by_turns: Iterable[str], opening: str, closing: str) -> str:
    return "".join(
        f"{opening}{piece}{closing}" if number % 2 else piece
        for number, piece in enumerate(map(harmless, by_turns))
    )
