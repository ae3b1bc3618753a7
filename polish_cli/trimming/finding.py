"""The modifiers that could be deleted."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from polish_cli.modifiers.extraction import Modifier, leaves_sound_sentence
from polish_cli.modifiers.places import Draft, Sentence


@dataclass(frozen=True)
class Removable:
    """`start` and `end` are offsets in the essay's text, and take in any 、 that must go too."""

    start: int
    end: int
    modifier: Modifier
    sentence: Sentence
    piled: bool  # another modifier stands on the same head
    listed: bool  # and 、 stands between them, so each was meant

    def with_mark_before(self, previous: "Removable") -> "Removable":
        """Return the span that takes the 、 before the modifier, not the one after it."""
        base = self.sentence.window.start
        return replace(self, start=base + previous.modifier.end, end=base + self.modifier.end)


def removables(draft: Draft) -> Iterator[list[Removable]]:
    """Yield, for each head, its modifiers that can all go and leave a sound sentence."""
    text = draft.essay.text
    for sentence in draft.sentences:
        base = sentence.window.start
        for pile in _piles(sentence):
            ends = [*(each.start for each in pile[1:]), pile[-1].end]
            listed = "、" in text[base + pile[0].end : base + pile[-1].start]
            found = [
                Removable(base + each.start, base + end, each, sentence, len(pile) > 1, listed)
                for each, end in zip(pile, ends, strict=True)
            ]
            frozen = any(map(draft.essay.is_frozen, range(found[0].start, found[-1].end + 1)))
            if not frozen and _sound(sentence, pile):
                yield found


def _piles(sentence: Sentence) -> list[list[Modifier]]:
    piles: list[list[Modifier]] = []
    for each in sentence.modifiers:
        last = piles[-1][-1] if piles else None
        between = sentence.window.sentence[last.end : each.start] if last else None
        if last and between in ("", "、") and last.particle == each.particle:
            piles[-1].append(each)
        else:
            piles.append([each])
    return piles


def _sound(sentence: Sentence, pile: list[Modifier]) -> bool:
    first, last = pile[0], pile[-1]
    return leaves_sound_sentence(
        sentence.window.sentence, (first.start, last.end), last.particle, last.head, sentence.parse
    )
