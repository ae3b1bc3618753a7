"""The lexicon: the engaging words that may be deleted, counted and inserted."""

import re
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from polish_cli.documents.text import read_text
from polish_cli.errors import PolishError
from polish_cli.text.characters import HAN

ATTRIBUTIVE = "的"
ADVERBIAL = "地"
PARTICLES = ATTRIBUTIVE + ADVERBIAL
LONGEST_WORD = 8

_MOODS = {"+": 1, "-": -1, "0": 0, "": 0}
_WORD = re.compile(f"[{HAN}]{{1,{LONGEST_WORD}}}")


class Entry(NamedTuple):
    """How a word is used: its particles, its mood (-1, 0 or 1), and whether it asserts a fact."""

    particles: str = PARTICLES
    mood: int = 0
    factual: bool = False


Lexicon = dict[str, Entry]


def read_lexicon(path: Path) -> Lexicon:
    """Read one word a line, optionally followed by its particles, its mood and `fact`."""
    lexicon: Lexicon = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        fields = re.sub('[,;"]', " ", normalize("NFKC", line).lower().partition("#")[0]).split()
        if not fields:
            continue
        word, particles, mood = (*fields, "", "")[:3]
        known = not particles.strip(PARTICLES) and mood in _MOODS and fields[3:] in ([], ["fact"])
        if not (known and _WORD.fullmatch(word)):
            raise PolishError(
                f"{path}, line {number}: expected one Chinese word of up to {LONGEST_WORD} "
                "characters, then optionally 的, 地 or 的地, a mood (+, - or 0) and 'fact'"
            )
        if len(word) > 2 and word[-1] == ATTRIBUTIVE and not particles:
            word, particles = word[:-1], ATTRIBUTIVE
        lexicon[word] = Entry(particles or PARTICLES, _MOODS[mood], "fact" in fields)
    if not lexicon:
        raise PolishError(f"{path}: the lexicon has no words")
    return lexicon
