"""An essay as engines see it: tidy paragraphs, frozen spans and (M, S, N) windows."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from polish_cli.text.characters import HAN_CHARACTER, INVISIBLE, Span
from polish_cli.text.paragraphs import paragraphs, prose_flags
from polish_cli.text.quotes import find_literals, find_quotes
from polish_cli.text.splitter import split_sentences

_VISIBLE = re.compile(f"[^{INVISIBLE}]+")


class Window(NamedTuple):
    """The paper's M, S and N. `start` is where S begins in `Essay.text`."""

    before: str
    sentence: str
    after: str
    start: int

    @property
    def end(self) -> int:
        """Where S ends in `Essay.text`."""
        return self.start + len(self.sentence)


class Essay:
    """A view of the input that is the same however the file was saved.

    `text` has one paragraph a line, without indents, blank lines, hard wrapping or invisible
    characters. Engines and selection count offsets in it; `source_offset` maps them back.
    `protected` spans of the input, such as markup, are frozen as quotations are.
    """

    def __init__(self, source: str, protected: Iterable[Span] = ()) -> None:
        self._starts: list[int] = []
        self._source_starts: list[int] = []
        lines = self._tidy(source)
        self.text = "\n".join(lines)
        self._frozen_spans = [(self._offset(a) - 1, self._offset(b)) for a, b in protected]
        sentences: list[Span] = []
        base = 0
        for line, is_prose in zip(lines, prose_flags(lines), strict=True):
            if is_prose:
                quotes = find_quotes(line)
                literals = find_literals(line)
                self._frozen_spans += [
                    (base + start, base + min(end, len(line)))
                    for start, end in (*quotes.closed, *quotes.loose, *literals)
                ]
                sentences += [(base + a, base + b) for a, b in split_sentences(line, quotes.closed)]
            base += len(line) + 1
        texts = ["", *(self.text[start:end] for start, end in sentences), ""]
        self.windows = [
            Window(texts[number], texts[number + 1], texts[number + 2], start)
            for number, (start, _) in enumerate(sentences)
            if HAN_CHARACTER.search(texts[number + 1])
        ]

    def _tidy(self, source: str) -> list[str]:
        # Invisible characters become spaces here, or they could hide an indent or a blank line.
        spaced = re.sub(f"[{INVISIBLE}]", " ", source)
        lines = []
        length = 0
        for paragraph in paragraphs(spaced):
            pieces = []
            for start, end in paragraph:
                for run in _VISIBLE.finditer(source, start, end):
                    self._starts.append(length)
                    self._source_starts.append(run.start())
                    pieces.append(run[0])
                    length += len(run[0])
            lines.append("".join(pieces))
            length += 1
        return lines

    def _offset(self, source_offset: int) -> int:
        run = bisect_right(self._source_starts, source_offset) - 1
        if run < 0:
            return 0
        limit = self._starts[run + 1] if run + 1 < len(self._starts) else len(self.text)
        return min(self._starts[run] + source_offset - self._source_starts[run], limit)

    def source_offset(self, offset: int) -> int:
        """Return the offset in the input of the character at `offset` in `text`."""
        run = bisect_right(self._starts, offset) - 1
        return self._source_starts[run] + offset - self._starts[run]

    @cached_property
    def _frozen(self) -> bytearray:
        frozen = bytearray(len(self.text) + 1)
        done = 0
        for start, end in sorted(self._frozen_spans):
            start = max(start + 1, done)
            if start < end:
                frozen[start:end] = b"\1" * (end - start)
                done = end
        return frozen

    def is_frozen(self, offset: int) -> bool:
        """Say whether the gap before `offset` lies inside a quotation, URL or protected span."""
        return bool(self._frozen[offset])
