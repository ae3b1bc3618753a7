"""Words and their parts of speech, in jieba's tag set."""

import re
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

# The tagger's guesses at unknown words swallow these: 从山 + 后面, 我望 + 着.
_SWALLOWED = dict.fromkeys("从在向往把", "p") | dict.fromkeys("我你他她", "r")
# Listed as words, but in an essay nearly always two.
_PHRASES = {
    **dict.fromkeys(
        ("把门", "把手", "把头", "向前", "往前", "往上", "往下", "往回", "用手", "用脚"), "p"
    ),
    "却说": "d",
}
_NOT_VERBS = ("n", "uz", "y")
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
        known = self.text in _retagged() or self.text[-1] == "着" or _tagger().has_word(self.text)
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
        swallowed = text[0] in _SWALLOWED and len(text) > 1 and not _tagger().has_word(text)
        if first := (_SWALLOWED[text[0]] if swallowed else _PHRASES.get(text)):
            words.append(Word(text[0], first, start, start + 1))
            text, part, start = text[1:], _tagger().tag(text[1:])[-1][1], start + 1
        # It lists 唱着歌 and 凝视着 as nouns, and takes 拉着 for a particle.
        if "着" in text[1:] and (part in _NOT_VERBS or text[1:-1].startswith("着")):
            part = "v"
        words.append(Word(text, corrections.get(text, part), start, end))
        start = end
    return words
