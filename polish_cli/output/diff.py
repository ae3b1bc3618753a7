"""Insertions marked in place."""

import re

from polish_cli.edits import Result, pieces

_GREEN, _PLAIN = "\x1b[1;4;32m", "\x1b[0m"
# Everything that a terminal would act on, except tabs and line ends.
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")


def harmless(text: str) -> str:
    """Spell out control characters, so that a terminal shows them and does not obey them."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def diff(result: Result, colour: bool) -> str:
    """Return the polished text with each insertion coloured, or else as {+鲜艳的+}."""
    opening, closing = (_GREEN, _PLAIN) if colour else ("{+", "+}")
    return "".join(
        f"{opening}{piece}{closing}" if number % 2 else harmless(piece)
        for number, piece in enumerate(pieces(result.source, result.edits))
    )
