"""Where a modifier may go. Engines look only at these places, and selection allows no others."""

from bisect import bisect_right
from functools import cached_property

from polish_cli.modifiers.extraction import (
    AFTER_VERB,
    DEGREE_WORDS,
    Extractor,
    Modifier,
    is_predicate,
)
from polish_cli.modifiers.lexicon import ADVERBIAL, ATTRIBUTIVE, PARTICLES, Lexicon
from polish_cli.modifiers.parsing import COVERBS, TaggedSentence, TagParser
from polish_cli.text.characters import is_han
from polish_cli.text.essay import Essay, Window
from polish_cli.text.words import Word, tag

# After these a modifier would be stacked on another, graded, negated, or inside a name.
_BINDS_NEXT = (*DEGREE_WORDS, *PARTICLES, "的、", "地、", "得", "之", "所", "第", "·", "•", "・")
_TAKES_NO_MODIFIER = ("u", "y", "e", "c", "k", "q")
# Tagged as particles, measures or places, but also verbs or coverbs: 静静地等, 哗哗地下着.
_ALSO_VERBS = frozenset("等和道上下")
_MAY_FOLLOW_ADVERBIAL = COVERBS | _ALSO_VERBS
_NOT_AFTER_ATTRIBUTIVE = ("p", "d", "r")
_NOT_AFTER_ADVERBIAL = ("n", "r", "s", "t", "f")
_PLACES = ("n", "s", "ns")  # 草地 and 目的 end as a particle does
_VERBS = ("v", "zg")
_COMPLEMENTS = AFTER_VERB + "进上下回"  # 拿起, 跑进, 打在
# A word tagged as a verb can serve as a noun only after one of these: 露出微笑, 一声叹息.
_BEFORE_NOUN = ("v", "u", "m", "q", "p")
# The tagger does not know 这朵 or 一株 either, but they are no names.
_DETERMINERS = "这那一每两几"
_IDIOM_LENGTH = 4
_LOOK_BACK = 8


def _is_name(word: Word) -> bool:
    return word.may_be_name and word.text[0] not in _DETERMINERS


class Sentence:
    """A window's sentence, its own modifiers, and its open gaps. Offsets are the essay's."""

    def __init__(self, window: Window, essay: Essay, extractor: Extractor) -> None:
        self.window = window
        self.parse = TaggedSentence(tag(window.sentence))
        self.modifiers: list[Modifier] = extractor.modifiers(window.sentence, self.parse)
        self._essay = essay
        self._lexicon = extractor.lexicon
        self._heads: dict[tuple[int, str], Word | None] = {}

    @cached_property
    def gaps(self) -> dict[int, Word]:
        """Map each gap that is neither frozen nor inside a word or name to the word after it."""
        words = self.parse.words
        return {
            self.window.start + word.start: word
            for previous, word in zip([None, *words], words, strict=False)
            if is_han(word.text)
            and (word.text in _ALSO_VERBS or not word.tag.startswith(_TAKES_NO_MODIFIER))
            and not self._essay.is_frozen(self.window.start + word.start)
            and not self._bound(previous, word)
        }

    def _bound(self, previous: Word | None, word: Word) -> bool:
        """Say whether the word belongs so closely to the one before that nothing may part them."""
        if previous is None:
            # A long sentence with no commas is cut just anywhere.
            start = self.window.start
            return start > 0 and is_han(self._essay.text[start - 1])
        text = self.window.sentence
        before = text[max(word.start - _LOOK_BACK, 0) : word.start].rstrip()
        if before[-1:].isdigit() or (before.endswith(_BINDS_NEXT) and previous.tag not in _PLACES):
            return True
        completes = word.text[0] in _COMPLEMENTS and not word.tag.startswith("n")
        if previous.tag in _VERBS and completes and 1 in (len(previous.text), len(word.text)):
            return True
        if previous.text in self._lexicon and not previous.tag.startswith(("n", "v")):
            return True
        if previous.tag == "m" and word.tag == "m":
            return True
        name_goes_on = len(previous.text) == 1 or word.tag.startswith("n") or word.may_be_name
        if name_goes_on and is_han(previous.text) and _is_name(previous):
            return True
        starts = range(max(word.start - _IDIOM_LENGTH + 1, 0), word.start)
        return any(text[start : start + _IDIOM_LENGTH] in self._lexicon for start in starts)

    def head(self, offset: int, particle: str) -> Word | None:
        """Return the head that a modifier with `particle` would have; None if none may go there."""
        if (offset, particle) not in self._heads:
            following = self.gaps.get(offset)
            self._heads[offset, particle] = following and self._free_head(following, particle)
        return self._heads[offset, particle]

    def _free_head(self, following: Word, particle: str) -> Word | None:
        words = self.parse.words
        if particle == ATTRIBUTIVE:
            if following.tag in _NOT_AFTER_ATTRIBUTIVE or following.text in _ALSO_VERBS:
                return None
            if is_predicate(following, words, False):
                return None
            index = self.parse.index_at(following.start)
            as_noun = index > 0 and words[index - 1].tag.startswith(_BEFORE_NOUN)
            describes = ATTRIBUTIVE in (word.text for word in words[index + 1 : index + 2])
            if following.tag == "v" and not (as_noun or describes):
                return None
        elif particle != ADVERBIAL or (
            following.tag.startswith(_NOT_AFTER_ADVERBIAL)
            and following.text not in _MAY_FOLLOW_ADVERBIAL
        ):
            return None
        head = self.parse.head(following.start, particle)
        if head is None:
            return None
        for existing in self.modifiers:
            reach = range(existing.start, existing.head.end)
            if existing.particle == particle and (following.start in reach or head.start in reach):
                return None
            if existing.start <= following.start <= existing.end:
                return None
        described = following is not head and following.text in self._lexicon
        return None if described else head

    def holds(self, word: str) -> bool:
        """Say whether the word, or half of a four-character one, already stands in M, S or N."""
        parts = (word[:2], word[2:]) if len(word) == _IDIOM_LENGTH else (word,)
        return any(part in text for part in parts for text in self.window[:3])


class Draft:
    """An essay, analysed for polishing."""

    def __init__(self, essay: Essay, lexicon: Lexicon) -> None:
        self.essay = essay
        self.lexicon = lexicon
        extractor = Extractor(lexicon, TagParser())
        self.sentences = [Sentence(window, essay, extractor) for window in essay.windows]
        self._written = {w for each in self.sentences for m in each.modifiers for w in m.words}

    def number_at(self, offset: int) -> int:
        """Return the index of the sentence that `offset` lies in."""
        return bisect_right(self.sentences, offset, key=lambda each: each.window.start) - 1

    def admits(self, sentence: Sentence, offset: int, modifier: str) -> bool:
        """Say whether the modifier may go there: a free head, the right particle, and no echo."""
        word, particle = modifier[:-1], modifier[-1:]
        head = sentence.head(offset, particle)
        entry = self.lexicon.get(word)
        return (
            head is not None
            and (entry is None or particle in entry.particles)
            and word not in self._written
            and not sentence.holds(word)
            and not set(word) & set(head.text)
        )
