"""Choosing edits for the essay as a whole."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable

from polish_cli.edits import Edit
from polish_cli.engines.base import Engine, Suggestion
from polish_cli.modifiers.places import Draft, Sentence
from polish_cli.options import Amount, Options
from polish_cli.text.characters import COMMAS
from polish_cli.text.words import Word

ALTERNATIVES = 4
# An alternative may fall this far short of the threshold: the reader is choosing, not trusting.
_ALTERNATIVE_SHARE = 0.25
# Scores this close are a tie, which the essay's hash breaks, so a class does not share one word.
_TIE = 0.05
# A sentence has room for one modifier, the author's included, in this many characters.
_CHARACTERS_PER_MODIFIER = 12
_ORNATE = 3  # modifiers of the author's, at which a sentence is left alone
_MOST_PER_SENTENCE = {Amount.LIGHT: 1, Amount.NORMAL: 2, Amount.RICH: 3}
# Two insertions stand in different sub-sentences, or this far apart.
_APART = {Amount.LIGHT: 20, Amount.NORMAL: 12, Amount.RICH: 5}
_COMMA = re.compile(f"[{COMMAS}]")


def select(
    draft: Draft, suggestions: Iterable[Suggestion], engine: Engine, options: Options
) -> list[Edit]:
    """Return the edits, with offsets into the original input. The best gap chooses first."""
    threshold = engine.thresholds[options.amount]
    salt = zlib.crc32(f"{options.seed}{draft.essay.text}".encode(errors="replace"))
    gaps = _by_gap(draft, suggestions, options, threshold * _ALTERNATIVE_SHARE)
    gaps.sort(
        key=lambda offers: (
            -max((_merit(each) for each in offers if each.score >= threshold), default=0)
        )
    )
    used: set[str] = set()
    placed: dict[int, list[tuple[int, Word]]] = defaultdict(list)
    chosen = []
    for offers in gaps:
        good = [
            each for each in offers if each.score >= threshold and each.modifier[:-1] not in used
        ]
        if not good:
            continue
        best = max(good, key=lambda each: _merit(each) + _TIE * _luck(each, salt))
        number = draft.number_at(best.offset)
        sentence = draft.sentences[number]
        head = sentence.head(best.offset, best.modifier[-1])
        if head is None or not _has_room(sentence, best.offset, placed[number], options.amount):
            continue
        if any(head.text == other.text for n in (-1, 0, 1) for _, other in placed[number + n]):
            continue
        used.add(best.modifier[:-1])
        placed[number].append((best.offset, head))
        chosen.append((best, head, offers))
    return [
        Edit(
            offset=draft.essay.source_offset(best.offset),
            text=best.modifier,
            head=head.text,
            score=round(best.score, 3),
            alternatives=tuple(
                each.modifier
                for each in offers
                if each.modifier[:-1] not in used and each.modifier[-1] == best.modifier[-1]
            )[:ALTERNATIVES],
            retrieved=engine.dictionary.has(best.modifier, head.text),
        )
        for best, head, offers in chosen
    ]


def _by_gap(
    draft: Draft, suggestions: Iterable[Suggestion], options: Options, least: float
) -> list[list[Suggestion]]:
    """Group the admissible suggestions by gap; groups and their members come best first."""
    gaps: dict[int, dict[str, Suggestion]] = defaultdict(dict)
    for each in sorted(suggestions, key=lambda each: (-each.score, each.offset, each.modifier)):
        sentence = draft.sentences[draft.number_at(each.offset)]
        wanted = each.score >= least and each.modifier[:-1] not in options.avoid
        if wanted and draft.admits(sentence, each.offset, each.modifier):
            gaps[each.offset].setdefault(each.modifier, each)
    return [list(offers.values()) for offers in gaps.values()]


def _merit(suggestion: Suggestion) -> float:
    return suggestion.score + suggestion.appeal


def _luck(suggestion: Suggestion, salt: int) -> float:
    # A CRC is linear, so it is squared to make each essay order the words afresh.
    return pow(zlib.crc32(suggestion.modifier.encode(), salt), 2, 10_007) / 10_007


def _has_room(
    sentence: Sentence, offset: int, placed: list[tuple[int, Word]], amount: Amount
) -> bool:
    text, start = sentence.window.sentence, sentence.window.start
    if len(placed) >= _MOST_PER_SENTENCE[amount]:
        return False
    if amount != Amount.RICH:
        own = len(sentence.modifiers)
        if own >= _ORNATE or (own + len(placed)) * _CHARACTERS_PER_MODIFIER > len(text):
            return False
    return all(
        abs(offset - other) >= _APART[amount]
        or _COMMA.search(text, min(offset, other) - start, max(offset, other) - start)
        for other, _ in placed
    )
