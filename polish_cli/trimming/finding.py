"""The modifiers that could be deleted, and what counts against each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from polish_cli.modifiers.extraction import Modifier, leaves_sound_sentence
from polish_cli.modifiers.places import Draft, Sentence

# A reader notices a word that comes again within this many characters.
_EARSHOT = 60


@dataclass(frozen=True)
class Removable:
    """`start` and `end` are offsets in the essay's text, and take in any 、 that must go too."""

    start: int
    end: int
    modifier: Modifier
    sentence: Sentence
    piled: bool  # another modifier stands on the same head
    echoes: bool  # its word stood shortly before
    parallel: bool  # and did so in the same frame, so the repetition is deliberate
    uses: int  # earlier uses of its word as a modifier, anywhere in the essay

    def with_mark_before(self, previous: "Removable") -> "Removable":
        """Return the span that takes the 、 before the modifier, not the one after it."""
        base = self.sentence.window.start
        return replace(self, start=base + previous.modifier.end, end=base + self.modifier.end)


def removables(draft: Draft) -> Iterator[list[Removable]]:
    """Yield, for each head, its modifiers that can all go and leave a sound sentence."""
    text = draft.essay.text
    uses: Counter[str] = Counter()
    for sentence in draft.sentences:
        base = sentence.window.start
        for pile in _piles(sentence):
            ends = [*(each.start for each in pile[1:]), pile[-1].end]
            found = []
            for modifier, end in zip(pile, ends, strict=True):
                start, word = base + modifier.start, modifier.words[0]
                earlier = text.rfind(word, max(start - _EARSHOT, 0), start)
                parallel = earlier >= 0 and text[earlier - 1 : earlier] == text[start - 1 : start]
                facts = (len(pile) > 1, earlier >= 0, parallel, uses[word])
                found.append(Removable(start, base + end, modifier, sentence, *facts))
                uses.update(modifier.words)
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
