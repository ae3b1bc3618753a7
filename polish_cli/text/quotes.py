"""Quotations, titles of works, URLs and code within one paragraph."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from polish_cli.text.characters import FULL_STOPS, Span

_PAIRS = {"“": "”", "‘": "’", "「": "」", "『": "』", "《": "》", "〈": "〉"}
_OPENER_OF = {closer: opener for opener, closer in _PAIRS.items()}
_STRAIGHT = '"＂'
# ’ between Latin letters is an apostrophe. A pattern that opens with one set is searched fastest.
_MARK = re.compile('[“”‘「」『』《》〈〉"＂’](?<![A-Za-z]’(?=[A-Za-z]))')
_FULL_STOP = re.compile(f"[{FULL_STOPS}]")
_LITERAL = re.compile(
    r"(?:https?://|ftp://|file://|www\.|(?<![A-Za-z])[A-Za-z]:\\)[^\s，。！？；、“”‘’「」《》（）]+"
    r"|`[^`]+`"
)
_IN_EVERY_LITERAL = re.compile("[:.`]")


@dataclass(frozen=True)
class Quotes:
    """Spans include their marks. `loose` holds the text around marks that have no partner."""

    closed: list[Span]
    loose: list[Span]


def find_literals(paragraph: str) -> list[Span]:
    """Return the spans of URLs, Windows paths and code."""
    if not _IN_EVERY_LITERAL.search(paragraph):
        return []
    return [match.span() for match in _LITERAL.finditer(paragraph)]


def find_quotes(paragraph: str) -> Quotes:
    """Pair the marks. A quote is unclosed if another of its kind opens, or the text ends, first."""
    closed: list[Span] = []
    unpaired: list[int] = []
    opened: dict[str, int] = {}
    marks = [match.start() for match in _MARK.finditer(paragraph)]
    curly = [position for position in marks if paragraph[position] in "“”"]
    for position in marks:
        mark = paragraph[position]
        if mark in _STRAIGHT:
            following = bisect_left(curly, position)
            if "“" in opened and following < len(curly) and paragraph[curly[following]] == "”":
                continue  # It is nested in a quotation that has a closing mark of its own.
            introduces = paragraph[position - 1 : position] in ("：", ":")
            mark = "”" if "“" in opened and not introduces else "“"
        if mark in _PAIRS:
            if mark in opened:
                unpaired.append(opened[mark])
            opened[mark] = position
        elif _OPENER_OF[mark] in opened:
            closed.append((opened.pop(_OPENER_OF[mark]), position + 1))
        else:
            unpaired.append(position)
    unpaired = sorted([*unpaired, *opened.values()])
    return Quotes(sorted(closed), _loose_spans(paragraph, unpaired) if unpaired else [])


def _closes(paragraph: str, position: int) -> bool:
    """Say whether the mark is an opening one that stands where a closing one would."""
    return paragraph[position] in _PAIRS and paragraph[position - 1] in FULL_STOPS


def _loose_spans(paragraph: str, unpaired: list[int]) -> list[Span]:
    stops = [0, *(match.end() for match in _FULL_STOP.finditer(paragraph)), len(paragraph) + 1]
    spans = []
    reversed_until = -1
    for position, following in zip(unpaired, [*unpaired[1:], None], strict=True):
        if position == reversed_until:
            continue
        sentence_end = stops[bisect_left(stops, position + 1)]
        after_stop = paragraph[position - 1 : position] in tuple(FULL_STOPS)
        if paragraph[position] not in _OPENER_OF:
            spans.append((position, sentence_end))
        elif following is not None and (not after_stop or _closes(paragraph, following)):
            # ”…“ and ”…” are quotations typed with the wrong marks.
            spans.append((position, following + 1))
            reversed_until = following
        else:
            sentence_start = stops[max(bisect_left(stops, position) - 1, 0)]
            spans.append((sentence_start - 1, position + 1 if after_stop else sentence_end))
    return spans
