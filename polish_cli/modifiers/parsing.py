"""Finding the head: the word that a modifier modifies."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from polish_cli.modifiers.lexicon import ATTRIBUTIVE, PARTICLES
from polish_cli.text.characters import is_han
from polish_cli.text.words import Word, tag

# Tags that end a noun phrase: particles, prepositions, conjunctions, adverbs, locatives, marks.
_AFTER_NOUN = ("u", "p", "c", "d", "f", "y", "e", "x", "k")
_NOUN = ("n", "s", "t", "j", "l", "an", "vn")
_BEFORE_NOUN = ("a", "b", "m", "q", "z", "r", "eng")
# These introduce a phrase that stands between an adverbial and its verb: 轻轻地把门关上.
COVERBS = frozenset(
    "把 将 被 在 从 向 朝 往 对 给 用 为 跟 和 与 朝着 向着 对着 沿着 顺着 随着".split()
)
_OPENING_MARKS = '“‘「『《" '


class Parse(Protocol):
    """One analysed sentence."""

    @property
    def words(self) -> Sequence[Word]:
        """The words, in order, with jieba's tags or their nearest equivalents."""

    def head(self, end: int, particle: str) -> Word | None:
        """Return the head of the modifier that ends, with any particle, at offset `end`.

        `particle` is 的 to ask for the head of an attributive, and 地 for that of an adverbial.
        """


class Parser(Protocol):
    """Anything that can analyse sentences."""

    name: str

    def parse(self, sentences: Sequence[str]) -> list[Parse]:
        """Return one analysis for each sentence."""


@dataclass(frozen=True)
class TaggedSentence:
    """Finds heads from part-of-speech tags alone, so it also serves for empty gaps."""

    words: Sequence[Word]

    def index_at(self, offset: int) -> int:
        """Return the index of the first word that starts at or after `offset`."""
        return bisect_left(self.words, offset, key=lambda word: word.start)

    def head(self, end: int, particle: str) -> Word | None:
        """Return the noun or verb that a modifier ending at `end` belongs to."""
        index = self.index_at(end)
        phrase = []
        if index and (cut := self.words[index - 1]).end > end:
            # The tagger glued the particle to the next word, as it does in 静静地上楼.
            rest = cut.text[end - cut.start :]
            phrase.append(Word(rest, tag(rest)[-1].tag, end, cut.end))
        for word in self.words[index:]:
            if is_han(word.text) or word.text.isalnum():
                phrase.append(word)
            elif word.text not in _OPENING_MARKS and not _lists_modifiers(phrase, word):
                break
        if not phrase:
            return None
        return _noun_head(phrase) if particle == ATTRIBUTIVE else _verb_head(phrase)


def _lists_modifiers(phrase: list[Word], mark: Word) -> bool:
    return mark.text == "、" and (not phrase or phrase[-1].text in PARTICLES)


def _noun_head(phrase: list[Word]) -> Word:
    head = phrase[0]
    for previous, word in pairwise(phrase):
        if word.text == ATTRIBUTIVE and not head.tag.startswith(("n", "s", "t", "r")):
            continue
        if previous.text == ATTRIBUTIVE and previous is not head:
            head = word
        elif word.tag.startswith(_AFTER_NOUN) and is_han(word.text) and not _is_unknown(word):
            break
        elif word.tag.startswith(_NOUN) or _is_unknown(word):
            if head.tag == "s" or (word.tag in ("s", "t", "l") and head.tag.startswith("n")):
                break
            head = word
        elif head.tag.startswith(_BEFORE_NOUN) and head.tag != "an":
            head = word
        else:
            break
    return head


def _is_unknown(word: Word) -> bool:
    return word.tag == "x" and len(word.text) > 1


def _verb_head(phrase: list[Word]) -> Word:
    first = phrase[0]
    if first.text in COVERBS or first.tag.startswith(("p", "d", "m", "ad", "z")):
        rest = phrase[2:] if first.text in COVERBS else phrase[1:]
        for word, following in zip(rest, [*rest[1:], None], strict=False):
            if word.tag.startswith("v") and not (following and following.text == ATTRIBUTIVE):
                return word
        if first.text in COVERBS:
            return phrase[-1]
    return first


class TagParser:
    """The default parser: a word tagger and a few rules. It needs no model."""

    name = "tags"

    def parse(self, sentences: Sequence[str]) -> list[Parse]:
        """Tag each sentence."""
        return [TaggedSentence(tag(sentence)) for sentence in sentences]
