"""Insertions and deletions marked in place."""

import json
import re
from collections.abc import Iterable
from itertools import chain, pairwise

from polish_cli.edits import Result, pieces
from polish_cli.text.characters import Span

_GREEN, _RED, _PLAIN = "\x1b[1;4;32m", "\x1b[9;31m", "\x1b[0m"
# Everything that a terminal would act on, except tabs and line ends.
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")
# What JSON may leave unescaped, but a terminal obeys, a reader splits lines at, or UTF-8 lacks.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """Spell out control characters, so that a terminal shows them and does not obey them."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def harmless_line(text: str) -> str:
    """Spell out control characters and line ends, as for a file name."""
    return harmless(text.replace("\n", "\\n"))


def harmless_json(value: object, *, only_ascii: bool = False) -> str:
    """Return one line of JSON that keeps Chinese readable and is safe to print."""
    text = json.dumps(value, ensure_ascii=only_ascii)
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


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
