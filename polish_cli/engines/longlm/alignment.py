"""Reading insertions out of a decoded answer.

Decoding normalises punctuation and loses rare characters, and a model may rewrite at will. So the
answer is only compared with the sentence, and everything but its insertions is thrown away.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher
from statistics import fmean
from typing import NamedTuple

from polish_cli.engines.longlm.prompts import Format
from polish_cli.engines.longlm.search import Answer
from polish_cli.engines.longlm.tokenizer import UNKNOWN, Tokenizer
from polish_cli.text.characters import is_han

# A part that keeps less than this share of the original is about something else.
_LEAST_KEPT = 0.5


class Insertion(NamedTuple):
    """`text` goes before `offset` in the sentence. `score` is its tokens' mean probability."""

    offset: int
    text: str
    score: float


class _Spelling(NamedTuple):
    """Normalised text, and where each of its characters came from."""

    text: str
    origins: list[int]


def insertions(sentence: str, answer: Answer, form: Format) -> Iterator[list[Insertion]]:
    """Yield each insertion's readings, leftmost first.

    There can be several: 美丽的美景 is 美景 with 美丽的 before it, or with 丽的美 inside it.
    """
    tokenizer = form.tokenizer
    unread = dict(zip(tokenizer.sentinels, form.parts(sentence), strict=False))
    for sentinel, positions in _sections(answer, tokenizer):
        if sentinel not in unread:
            continue
        start, end = unread.pop(sentinel)
        old = _spell([(n, tokenizer.encode(sentence[n])) for n in range(start, end)], tokenizer)
        new = _spell([(n, [answer.tokens[n]]) for n in positions], tokenizer)
        for places in _differences(old.text, new.text):
            readings = [
                Insertion(
                    old.origins[at],
                    new.text[span],
                    fmean(answer.probabilities[n] for n in set(new.origins[span])),
                )
                for at, span in places
                if at < len(old.text) and all(is_han(c) or c == "、" for c in new.text[span])
            ]
            if readings:
                yield readings


def _sections(answer: Answer, tokenizer: Tokenizer) -> list[tuple[int, list[int]]]:
    """Split at sentinels, by id. LongLM writes a bare space before the first, which is dropped."""
    sections: list[tuple[int, list[int]]] = []
    for position, token in enumerate(answer.tokens):
        if token in tokenizer.sentinels:
            sections.append((token, []))
        elif sections and token != tokenizer.end:
            sections[-1][1].append(position)
    return sections


def _spell(sources: list[tuple[int, list[int]]], tokenizer: Tokenizer) -> _Spelling:
    characters: list[str] = []
    origins = []
    for origin, tokens in sources:
        for character in "".join(map(tokenizer.spell, tokens)):
            # Sentencepiece gives a run of unknown characters one token.
            if character != UNKNOWN or characters[-1:] != [UNKNOWN]:
                characters.append(character)
                origins.append(origin)
    return _Spelling("".join(characters), origins)


def _differences(old: str, new: str) -> Iterator[list[tuple[int, slice]]]:
    """Yield, for each insertion, the places in `old` and spans of `new` that would explain it."""
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    same = [end - start if kind == "equal" else 0 for kind, start, end, _, _ in steps]
    if sum(same) < _LEAST_KEPT * len(old):
        return
    same = [0, *same, 0]
    for number, (kind, at, _, start, end) in enumerate(steps):
        if kind != "insert":
            continue
        left = right = 0
        while left < same[number] and new[start - left - 1] == new[end - left - 1]:
            left += 1
        while right < same[number + 2] and new[start + right] == new[end + right]:
            right += 1
        yield [(at + n, slice(start + n, end + n)) for n in range(-left, right + 1)]
