"""Choosing edits for the essay as a whole."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from polish_cli.edits import Edit
from polish_cli.engines.base import Engine, Suggestion
from polish_cli.modifiers.places import Draft, Sentence
from polish_cli.options import Amount, Options
from polish_cli.text.characters import COMMAS
from polish_cli.text.words import Word

ALTERNATIVES = 4
# An alternative may fall this far short of the threshold: the reader is choosing, not trusting.
_ALTERNATIVE_SHARE = 0.25
# At the default amount, a full-length essay may take its first two insertions a little below the
# threshold: a pupil who gets nothing back learns nothing.
_FULL_LENGTH, _AT_LEAST, _LOWERED_SHARE = 400, 2, 0.74
# Scores this close are a tie, which the essay's hash breaks, so a class does not share one word.
_TIE = 0.04
# A sentence has room for one modifier, the author's included, in this many characters.
_CHARACTERS_PER_MODIFIER = 12
_ORNATE = 4  # modifiers of the author's, at which a sentence is left alone
_MOST_PER_SENTENCE = {Amount.LIGHT: 1, Amount.NORMAL: 2, Amount.RICH: 3}
# Two insertions stand in different sub-sentences, or this far apart.
_APART = {Amount.LIGHT: 20, Amount.NORMAL: 12, Amount.RICH: 5}
_COMMA = re.compile(f"[{COMMAS}]")

_Gap = list[Suggestion]  # best first


class _Choice(NamedTuple):
    best: Suggestion
    head: Word
    gap: _Gap


def select(
    draft: Draft, suggestions: Iterable[Suggestion], engine: Engine, options: Options
) -> list[Edit]:
    """Return the edits, with offsets into the original input."""
    threshold = engine.thresholds[options.amount]
    gaps = _by_gap(draft, suggestions, options, threshold * _ALTERNATIVE_SHARE)
    chooser = _Chooser(draft, options)
    chooser.fill(gaps, threshold, most=len(gaps))
    if options.amount == Amount.NORMAL and len(draft.essay.text) >= _FULL_LENGTH:
        chooser.fill(gaps, threshold * _LOWERED_SHARE, most=_AT_LEAST)
    return [
        Edit(
            offset=draft.essay.source_offset(best.offset),
            text=best.modifier,
            head=head.text,
            score=round(best.score, 3),
            alternatives=tuple(
                each.modifier
                for each in gap
                if chooser.is_unused(each) and each.modifier[-1] == best.modifier[-1]
            )[:ALTERNATIVES],
            retrieved=engine.dictionary.has(best.modifier, head.text),
        )
        for best, head, gap in chooser.choices
    ]


def _by_gap(
    draft: Draft, suggestions: Iterable[Suggestion], options: Options, least: float
) -> list[_Gap]:
    """Group the admissible suggestions by gap."""
    gaps: dict[int, dict[str, Suggestion]] = defaultdict(dict)
    for each in sorted(suggestions, key=lambda each: (-each.score, each.offset, each.modifier)):
        sentence = draft.sentences[draft.number_at(each.offset)]
        wanted = each.score >= least and each.modifier[:-1] not in options.avoid
        if wanted and draft.admits(sentence, each.offset, each.modifier):
            gaps[each.offset].setdefault(each.modifier, each)
    return [list(offers.values()) for offers in gaps.values()]


class _Chooser:
    """Keeps track of the words used and the room left, as gaps take their turns."""

    def __init__(self, draft: Draft, options: Options) -> None:
        self.choices: list[_Choice] = []
        self._draft = draft
        self._amount = options.amount
        self._salt = zlib.crc32(f"{options.seed}{draft.essay.text}".encode(errors="replace"))
        self._used: set[str] = set()
        self._by_sentence: dict[int, list[_Choice]] = defaultdict(list)

    def is_unused(self, suggestion: Suggestion) -> bool:
        """Say whether no choice so far has this word."""
        return suggestion.modifier[:-1] not in self._used

    def fill(self, gaps: list[_Gap], threshold: float, most: int) -> None:
        """Choose from the gaps that reach `threshold`, best first, until there are `most`."""
        passing = [([each for each in gap if _passes(each, threshold)], gap) for gap in gaps]
        for good, gap in sorted(passing, key=lambda pair: -max(map(_merit, pair[0]), default=0)):
            if len(self.choices) >= most:
                return
            if unused := [each for each in good if self.is_unused(each)]:
                self._try(max(unused, key=lambda each: _merit(each) + self._luck(each)), gap)

    def _luck(self, suggestion: Suggestion) -> float:
        # A CRC is linear, so it is squared to make each essay order the words afresh.
        return _TIE * pow(zlib.crc32(suggestion.modifier.encode(), self._salt), 2, 10_007) / 10_007

    def _try(self, best: Suggestion, gap: _Gap) -> None:
        number = self._draft.number_at(best.offset)
        sentence = self._draft.sentences[number]
        head = sentence.head(best.offset, best.modifier[-1])
        others = [each.best.offset for each in self._by_sentence[number]]
        nearby = {each.head.text for n in (-1, 0, 1) for each in self._by_sentence[number + n]}
        if head and head.text not in nearby and self._has_room(sentence, best.offset, others):
            self._used.add(best.modifier[:-1])
            self.choices.append(_Choice(best, head, gap))
            self._by_sentence[number].append(self.choices[-1])

    def _has_room(self, sentence: Sentence, offset: int, others: list[int]) -> bool:
        if len(others) >= _MOST_PER_SENTENCE[self._amount]:
            return False
        own, length = len(sentence.modifiers), len(sentence.window.sentence)
        crowded = own >= _ORNATE or (own + len(others)) * _CHARACTERS_PER_MODIFIER > length
        if crowded and self._amount != Amount.RICH:
            return False
        return all(
            abs(offset - other) >= _APART[self._amount]
            or _COMMA.search(self._draft.essay.text, min(offset, other), max(offset, other))
            for other in others
        )


def _passes(suggestion: Suggestion, threshold: float) -> bool:
    return min(suggestion.score, _merit(suggestion)) >= threshold


def _merit(suggestion: Suggestion) -> float:
    return suggestion.score + suggestion.appeal
