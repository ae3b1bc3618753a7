"""Sentence splitting. LTP's licence is not open, so this is the only module that imports it.

StnSplit stops splitting after an unclosed quote, bracket or apostrophe, does not know 「」, and
cuts at … in mid-sentence. It is therefore shown a masked copy of the paragraph, of the same length.
"""

import re
from collections.abc import Iterator, Sequence

from ltp_extension.algorithms import StnSplit

from polish_cli.text.characters import COMMAS, FULL_STOPS, HAN, Span
from polish_cli.text.quotes import find_literals
from polish_cli.text.words import tag

# Longer sentences are handled in parts, so that each fits every model's input.
LONGEST_SENTENCE = 120

_FILLER = "一"
_ASIDE = re.compile(r"[（(][^（()）]{0,200}[）)]")
_STOP = re.compile(f"[{FULL_STOPS}.．](?:(?<![.．])|(?<=[{HAN}].)(?![.．A-Za-z0-9]))")
_LAST_COMMA = re.compile(f".*[{COMMAS}、…\\s]", re.DOTALL)
# Further stops and stray closing marks belong to the sentence that they follow.
_TAIL = re.compile(f"[{FULL_STOPS}…”’」』）)]*")

_SPLITTER = StnSplit()
_SPLITTER.use_en = False


def split_sentences(paragraph: str, quotes: Sequence[Span]) -> Iterator[Span]:
    """Yield the sentences of a one-line paragraph, given its closed quotes."""
    start = cursor = 0
    for piece in _SPLITTER.split(_masked(paragraph, quotes)):
        cursor += len(piece)
        if cursor <= start:
            continue
        tail = _TAIL.match(paragraph, cursor)
        end = tail.end() if tail else cursor
        while start < end and paragraph[start].isspace():
            start += 1
        yield from _parts(paragraph, start, end)
        start = end


def _masked(paragraph: str, quotes: Sequence[Span]) -> str:
    parts, cursor = [], 0
    for start, end in find_literals(paragraph):
        parts += [paragraph[cursor:start], _FILLER * (end - start)]
        cursor = end
    plain = "".join([*parts, paragraph[cursor:]])
    plain = "。".join([_FILLER * len(part) for part in _STOP.split(plain)])
    pieces, cursor = [], 0
    for start, end in sorted([*quotes, *(match.span() for match in _ASIDE.finditer(paragraph))]):
        if start >= cursor:
            pieces += [plain[cursor:start], "“", plain[start + 1 : end - 1], "”"]
            cursor = end
    return "".join([*pieces, plain[cursor:]])


def _parts(paragraph: str, start: int, end: int) -> Iterator[Span]:
    while end - start > LONGEST_SENTENCE:
        limit = start + LONGEST_SENTENCE
        comma = _LAST_COMMA.match(paragraph, start + LONGEST_SENTENCE // 4, limit)
        cut = comma.end() if comma else start + tag(paragraph[start:limit])[-1].start
        cut = cut if cut > start else limit
        yield start, cut
        start = cut
    if start < end:
        yield start, end
