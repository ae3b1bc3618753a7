"""Which field or column holds the essays, and where the polished text goes."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from polish_cli.documents.base import Piece
from polish_cli.errors import PolishError

# The header is looked for this far down, below any title and notes.
HEADER_SEARCH = 100
_ID_COLUMN = "id"
_AUTHOR_COLUMNS = ("姓名", "学生姓名", "學生姓名", "作者", "name", "author")
_MOST_LISTED, _LONGEST_LISTED = 20, 30

Row = Sequence[str]


class Fields(NamedTuple):
    """`into` is None when the records are only read, and so can have no clash of names."""

    text: str = "text"
    into: str | None = None

    def missing(self, where: str, kind: str, present: Iterable[str]) -> PolishError:
        """Return the error for records that lack the field, listing those that they have."""
        names = [name.strip()[:_LONGEST_LISTED] for name in present if name.strip()]
        listing = f" (found: {', '.join(names[:_MOST_LISTED])})" if names else ""
        return PolishError(f'{where}: no {kind} "{self.text}"{listing}; name one with --field')

    def taken(self, where: str, kind: str) -> PolishError:
        """Return the error for records that already have the field that would be added."""
        return PolishError(f'{where}: already has a {kind} "{self.into}"; name another with --into')


def _key(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def filled(row: Row) -> int:
    """Count the cells that are not blank."""
    return sum(bool(cell.strip()) for cell in row)


def find_header(rows: Sequence[Row], fields: Fields) -> int | None:
    """Return the index of the row that names the column.

    A title, or a note such as 科目 | 作文, may have the same words. So a row that also names the
    authors' or the id column goes first, and a row of one cell last.
    """

    def doubt(number: int) -> tuple[bool, bool]:
        keys = set(map(_key, rows[number]))
        return filled(rows[number]) < 2, keys.isdisjoint((_ID_COLUMN, *_AUTHOR_COLUMNS))

    wanted = _key(fields.text)
    matching = [number for number, row in enumerate(rows) if wanted in map(_key, row)]
    return min(matching, key=doubt, default=None)


class Header:
    """A table's header row, which turns the rows below it into pieces."""

    def __init__(self, row: Row, fields: Fields, where: str) -> None:
        keys = [_key(cell) for cell in row]
        if keys.count(_key(fields.text)) > 1:
            raise PolishError(f'{where}: two columns are called "{fields.text}"; rename one')
        if fields.into is not None and _key(fields.into) in keys:
            raise fields.taken(where, "column")
        self.column = keys.index(_key(fields.text))
        self._id = keys.index(_ID_COLUMN) if _ID_COLUMN in keys else None
        self._author = next((keys.index(each) for each in _AUTHOR_COLUMNS if each in keys), None)

    def piece(self, row: Row, where: str, line: int, raw: object) -> Piece:
        """Return a row's essay; an empty cell gives a piece with no text."""

        def cell(column: int | None) -> str:
            return row[column] if column is not None and column < len(row) else ""

        return Piece(
            where,
            cell(self.column) if cell(self.column).strip() else None,
            line=line,
            id=cell(self._id).strip() or None,
            author=cell(self._author).strip(),
            raw=raw,
        )
