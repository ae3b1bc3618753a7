"""CSV, with commas, semicolons, tabs or bars. The new cell is appended to each row's own text."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, NamedTuple

from polish_cli.documents.base import Piece, Polished
from polish_cli.documents.fields import HEADER_SEARCH, Fields, Header, filled, find_header
from polish_cli.documents.limits import MOST_TEXT_BYTES, too_large
from polish_cli.documents.lines import LineSource, split_ending
from polish_cli.errors import PolishError

_DELIMITERS = ",;\t|"
# A spreadsheet runs a cell that starts with one of these, even after white space.
_FORMULA_MARKS = tuple("=+-@＝＋－＠")


class _Raw(NamedTuple):
    text: str
    missing_cells: int | None = None  # None for a row that gets no new cell
    heading: str = ""


class Delimited(LineSource):
    """A table whose header names the column of essays."""

    def __init__(
        self, stream: IO[bytes], head: bytes, name: str, encoding: str | None, fields: Fields
    ) -> None:
        super().__init__(stream, head, name, encoding)
        csv.field_size_limit(max(csv.field_size_limit(), MOST_TEXT_BYTES))
        self._fields = fields
        self._delimiter = ","

    def pieces(self) -> Iterator[Piece]:
        """Yield every row, titles and empty rows included."""
        lines = self._lines()
        top = list(islice(lines, HEADER_SEARCH))
        if sum(map(len, top)) >= MOST_TEXT_BYTES:
            raise too_large(self._name, f"the text of the first {len(top)} lines", MOST_TEXT_BYTES)
        if len(top) < HEADER_SEARCH and not "".join(top).strip():  # The whole file is blank.
            yield Piece(self._name, raw=_Raw("".join(top)))
            return
        header_line, names, spaced = self._layout(top)
        header = Header(names, self._fields, self._name)
        yield Piece(self._name, raw=_Raw("".join(top[:header_line])))
        rows = self._rows(chain(top[header_line:], lines), header_line, spaced)
        yield Piece(self._name, raw=_Raw(next(rows)[2], 0, self._fields.into or ""))
        for line, row, text in rows:
            where = f"{self._name}, line {line}"
            try:
                self._check_decoded(text, where)
                if filled(row[len(names) :]):
                    raise PolishError(
                        f"{where}: more cells than the header has; "
                        f"a cell that holds {self._delimiter!r} needs quotation marks"
                    )
            except PolishError as error:
                yield Piece(where, problem=str(error), raw=_Raw(text))
            else:
                missing = len(names) - len(row) if filled(row) else None
                yield header.piece(row, where, line, _Raw(text, missing))

    def _layout(self, top: list[str]) -> tuple[int, list[str], bool]:
        """Settle on the delimiter that gives the widest header.

        Return the lines above the header, its names, and whether spaces follow delimiters.
        """
        headers = []
        guesses: list[list[str]] = []
        # The first wins when there is only one column.
        for delimiter in "\t" * self._name.lower().endswith(".tsv") + _DELIMITERS:
            reader = csv.reader(top, delimiter=delimiter, skipinitialspace=True)
            ends, rows = zip(*((reader.line_num, row) for row in reader), strict=True)
            guesses += rows[:10]
            if (number := find_header(rows, self._fields)) is not None:
                headers.append((delimiter, ends[number - 1] if number else 0, rows[number]))
        if not headers:
            raise self._fields.missing(self._name, "column", max(guesses, key=filled))
        self._delimiter, line, names = max(headers, key=lambda header: len(header[2]))
        return line, names, f"{self._delimiter} " in top[line]

    def _rows(
        self, lines: Iterable[str], above: int, spaced: bool
    ) -> Iterator[tuple[int, list[str], str]]:
        """Yield the line that each row starts on, its cells, and its own text."""
        consumed: list[str] = []

        def remembered() -> Iterator[str]:
            for line in lines:
                consumed.append(line)
                yield line

        start = above + 1
        reader = csv.reader(
            remembered(), delimiter=self._delimiter, skipinitialspace=spaced, strict=True
        )
        try:
            for row in reader:
                yield start, row, "".join(consumed)
                consumed.clear()
                start = above + reader.line_num + 1
        except csv.Error as error:
            raise PolishError(
                f"{self._name}, line {start}: a quotation mark is out of place ({error})"
            ) from error

    def show(self, polished: Polished) -> Iterator[str]:
        """Yield each row with its new cell."""
        for piece, result in polished:
            raw: _Raw = piece.raw
            if raw.missing_cells is None:
                yield raw.text
                continue
            content, ending = split_ending(raw.text)
            if raw.missing_cells < 0:  # Blank cells beyond the header's last column.
                content = content.rsplit(self._delimiter, -raw.missing_cells)[0]
            padding = self._delimiter * (max(raw.missing_cells, 0) + 1)
            yield content + padding + _cell(result.text if result else raw.heading) + ending


def no_formula(text: str) -> str:
    """Return a cell that a spreadsheet shows as text."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_MARKS) else text


def _cell(text: str) -> str:
    text = no_formula(text)
    if text.startswith(" ") or any(mark in text for mark in f'{_DELIMITERS}"\r\n'):
        return '"' + text.replace('"', '""') + '"'
    return text
