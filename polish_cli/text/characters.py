"""Classes of characters, written so that they fit inside a regular expression's brackets."""

import re

Span = tuple[int, int]

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
FULL_STOPS = "。！？!?"
COMMAS = "，,；;：:"
CLOSERS = '”’」』"）)》'
# Zero-width and direction marks, soft hyphens and variation selectors: a reader sees none of them.
INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef"

HAN_CHARACTER = re.compile(f"[{HAN}]")
CLAUSE_END = re.compile(f"[{COMMAS}{FULL_STOPS}\n]")


def is_han(character: str) -> bool:
    """Say whether `character` is a Chinese character; an empty string is not."""
    return HAN_CHARACTER.match(character) is not None
