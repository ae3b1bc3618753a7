"""Words and their parts of speech, in jieba's tag set."""

import re
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

_PREPOSITIONS = "从在向往把"
# Listed as words, but in an essay nearly always 把 and its object.
_PHRASES = ("把门", "把手", "把头")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Word(NamedTuple):
    """A word and where it lies in its sentence."""

    text: str
    tag: str
    start: int
    end: int

    @property
    def may_be_name(self) -> bool:
        """Whether the word is tagged as a person's name, or unknown and so possibly one."""
        known = self.text in _retagged() or _tagger().has_word(self.text)
        return self.tag.startswith("nr") or not known


@cache
def _tagger() -> Any:
    import rjieba  # Loading its word list takes 0.1 s, which `lookup` and `--help` need not pay.

    return rjieba


@cache
def _retagged() -> dict[str, str]:
    """Return our corrections to the tagger, which takes words such as 阳光 for names."""
    lines = (files("polish_cli") / "data/tags.txt").read_text("utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return {word: row[0] for row in rows for word in row[1:]}


def tag(sentence: str) -> list[Word]:
    """Cut `sentence` into tagged words that cover it exactly."""
    corrections = _retagged()
    words = []
    start = 0
    for text, part in _tagger().tag(_SURROGATE.sub("\ufffd", sentence)):
        end = start + len(text)
        if text[1:2] == "着" and len(text) > 2:
            part = "v"  # The tagger lists phrases such as 唱着歌 as nouns.
        if (
            text[0] in _PREPOSITIONS
            and len(text) > 1
            and (text in _PHRASES or not _tagger().has_word(text))
        ):
            # Its guesses at unknown words swallow prepositions: 从山 + 后面.
            words.append(Word(text[0], "p", start, start + 1))
            text, part, start = text[1:], _tagger().tag(text[1:])[-1][1], start + 1
        words.append(Word(text, corrections.get(text, part), start, end))
        start = end
    return words
