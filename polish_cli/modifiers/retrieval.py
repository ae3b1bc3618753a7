"""The paper's retrieval augmentation (section 4.2): dictionary modifiers for bare heads."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.extraction import Extractor
from polish_cli.modifiers.lexicon import ADVERBIAL, ATTRIBUTIVE
from polish_cli.modifiers.parsing import Parse, Parser, TagParser
from polish_cli.text.words import Word

SAMPLED = 5  # the most modifiers for one head


class Phrase(NamedTuple):
    """A retrieved modifier, with its particle, and its head. As a string it reads 鲜艳的花瓣."""

    modifier: str
    head: str

    def __str__(self) -> str:
        return self.modifier + self.head


class BareHead(NamedTuple):
    """A noun or verb with no engaging modifier, and the modifiers that the dictionary offers."""

    word: Word
    offers: Sequence[str]

    def sample(self, draw: random.Random) -> list[Phrase]:
        """Draw at most five different phrases."""
        drawn = draw.sample(self.offers, min(SAMPLED, len(self.offers)))
        return [Phrase(modifier, self.word.text) for modifier in drawn]


def seeded(seed: int, sentence: str) -> random.Random:
    """Return a source of chance that depends on the seed and the sentence alone."""
    return random.Random(f"{seed} {sentence!a}")


class Retriever:
    """Retrieves phrases. The defaults are the shipped dictionary and the word tagger."""

    def __init__(self, dictionary: Dictionary | None = None, parser: Parser | None = None) -> None:
        self.dictionary = dictionary or Dictionary()
        self.parser = parser or TagParser()
        self._extractor = Extractor(self.dictionary.lexicon, self.parser)
        self._offers: dict[tuple[str, str], tuple[str, ...]] = {}

    def phrases(self, sentence: str, seed: int = 0) -> list[Phrase]:
        """Return the phrases that LongLM is shown before this sentence."""
        return [phrase for group in self.groups([sentence], seed)[0] for phrase in group]

    def groups(self, sentences: Sequence[str], seed: int) -> list[list[list[Phrase]]]:
        """Return, for each sentence, the phrases drawn for each of its bare heads."""
        groups = []
        for sentence, heads in zip(sentences, self.bare_heads(sentences), strict=True):
            draw = seeded(seed, sentence)
            groups.append([head.sample(draw) for head in heads])
        return groups

    def bare_heads(self, sentences: Sequence[str]) -> list[list[BareHead]]:
        """Return each sentence's bare nouns and verbs that the dictionary knows, in order."""
        parses = self.parser.parse(sentences)
        return [self._bare_heads(*each) for each in zip(sentences, parses, strict=True)]

    def _bare_heads(self, sentence: str, parse: Parse) -> list[BareHead]:
        modifiers = self._extractor.modifiers(sentence, parse)
        return [
            BareHead(word, offers)
            for word in parse.words
            if (offers := self._offered(word))
            and not any(
                each.start <= word.start < each.end or each.head.start <= word.start < each.head.end
                for each in modifiers
            )
        ]

    def _offered(self, word: Word) -> tuple[str, ...]:
        is_noun = word.tag.startswith(("n", "s", "t")) or word.tag in ("vn", "an")
        if not is_noun and not word.tag.startswith("v"):
            return ()
        key = word.text, ATTRIBUTIVE if is_noun else ADVERBIAL
        # Kept for known heads only, so that this never outgrows the dictionary.
        if key not in self._offers and (pairs := self.dictionary.modifiers(word.text)):
            self._offers[key] = tuple(p.modifier for p in pairs if p.modifier.endswith(key[1]))
        return self._offers.get(key, ())
