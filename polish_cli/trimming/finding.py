"""The modifiers that could be deleted, and what counts against each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from polish_cli.modifiers.extraction import Modifier, leaves_sound_sentence
from polish_cli.modifiers.places import Draft, Sentence

# A reader notices a word that comes again within this many characters.
_EARSHOT = 60
# A word that comes again this soon, or a third time, is usually a deliberate parallel.
_PARALLEL = 20
# Praise that fits anything, and so says nothing.
_HACKNEYED = frozenset("美丽 漂亮 好看 美好 美妙 优美 可爱 伟大 奇妙 神奇 迷人".split())


@dataclass(frozen=True)
class Removable:
    """`start` and `end` are offsets in the essay's text, and take in any 、 that must go too."""

    start: int
    end: int
    modifier: Modifier
    sentence: Sentence
    piled: bool  # another modifier stands on the same head
    listed: bool  # and 、 stands between them, so each was meant
    hackneyed: bool
    echoes: bool  # its word stood shortly before
    parallel: bool  # and the repetition looks deliberate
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
                heard = text[max(start - _EARSHOT, 0) : start]
                deliberate = word in heard[-_PARALLEL:] or heard.count(word) > 1
                removable = Removable(
                    start,
                    base + end,
                    modifier,
                    sentence,
                    piled=len(pile) > 1,
                    listed="、" in text[base + pile[0].end : base + pile[-1].start],
                    hackneyed=word in _HACKNEYED,
                    echoes=word in heard,
                    parallel=deliberate and word not in _HACKNEYED,
                    uses=uses[word],
                )
                found.append(removable)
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
