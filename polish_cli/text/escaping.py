"""Keeping users' text inert wherever it is printed."""

import json
import re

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
