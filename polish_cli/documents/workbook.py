"""Excel workbooks. Cells are added to the sheets' XML, so charts, formulas and styles stay."""

import re
from collections.abc import Iterator
from copy import deepcopy
from itertools import islice
from typing import NamedTuple

from polish_cli.documents.base import Piece, Polished, Source
from polish_cli.documents.fields import HEADER_SEARCH, Fields, Header, filled, find_header
from polish_cli.documents.package import XML_SPACE, Element, Package
from polish_cli.errors import PolishError

_LONGEST_CELL = 32_767  # Excel's own limits, the first in UTF-16 units
_MOST_COLUMNS = 16_384
# Excel spells a character that XML cannot hold as _x000D_, and a real "_x" as _x005F_x.
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def _column(reference: str) -> int:
    """Return the index of the column in a reference such as C7."""
    number = 0
    for letter in reference.rstrip("0123456789").upper():
        number = number * 26 + ord(letter) - ord("@")
    if not 0 < number <= _MOST_COLUMNS:
        raise ValueError(reference)
    return number - 1


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _string(holder: Element) -> str:
    """Return the text of a plain or rich string, less any phonetic guide."""
    nodes = [*holder.iterfind("{*}t"), *holder.iterfind("{*}r/{*}t")]
    text = "".join(node.text or "" for node in nodes)
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text)


def _cells(row: Element) -> dict[int, Element]:
    cells, column = {}, -1
    for cell in row.iterfind("{*}c"):
        column = _column(cell.get("r") or _letters(column + 1))
        cells[column] = cell
    return cells


class _Row(NamedTuple):
    number: int
    element: Element
    values: list[str]


class _Sheet:
    """A worksheet, which may have a column of essays."""

    def __init__(self, root: Element, strings: list[str]) -> None:
        self.root = root
        self._strings = strings
        self._width = 0

    def rows(self) -> Iterator[_Row]:
        number = 0
        for row in self.root.iterfind("{*}sheetData/{*}row"):
            number = int(row.get("r") or number + 1)
            found = {column: self._value(cell) for column, cell in _cells(row).items() if len(cell)}
            if found:
                self._width = max(self._width, max(found) + 1)
                yield _Row(number, row, [found.get(n, "") for n in range(max(found) + 1)])

    def _value(self, cell: Element) -> str:
        if (inline := cell.find("{*}is")) is not None:
            return _string(inline)
        value = cell.findtext("{*}v") or ""
        return self._strings[int(value)] if value and cell.get("t") == "s" else value

    def add_column(self, like: int, texts: list[tuple[_Row, str]], name: str) -> None:
        """Write the texts right of everything else, formatted like the column `like`."""
        column = self._width
        for merged in self.root.iterfind("{*}mergeCells/{*}mergeCell"):
            corner = merged.get("ref", "").rpartition(":")[2]
            if int(re.sub(r"\D", "", corner)) >= texts[0][0].number:
                column = max(column, _column(corner) + 1)
        if column >= _MOST_COLUMNS:
            raise PolishError(f"{name}: the last column is in use, so none can be added")
        for row, text in texts:
            self._add_cell(row, column, like, text)
        self._copy_width(like + 1, column + 1)
        for dimension in self.root.iterfind("{*}dimension"):
            bottom = max(each.number for each in self.rows())
            dimension.set("ref", f"A1:{_letters(column)}{bottom}")

    def _add_cell(self, row: _Row, column: int, like: int, text: str) -> None:
        cells = _cells(row.element)
        namespace = row.element.tag.removesuffix("row")
        cell, inline, node = (row.element.makeelement(namespace + tag) for tag in ("c", "is", "t"))
        cell.set("r", f"{_letters(column)}{row.number}")
        cell.set("s", cells[like].get("s", "0"))
        cell.set("t", "inlineStr")  # Text, whatever it starts with: never a formula.
        node.text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
        node.set(XML_SPACE, "preserve")
        inline.append(node)
        cell.append(inline)
        cells[max(each for each in cells if each < column)].addnext(cell)
        if column in cells:  # An empty cell that has only a style.
            row.element.remove(cells[column])
        row.element.attrib.pop("spans", "")

    def _copy_width(self, old: int, new: int) -> None:
        """Take `new` out of any range of columns, which may be hidden, and size it like `old`."""
        for ranges in self.root.iterfind("{*}cols"):
            parts = []
            for each in ranges:
                first, last = int(each.get("min", 0)), int(each.get("max", 0))
                parts += [(first, min(last, new - 1), each), (max(first, new + 1), last, each)]
                if first <= old <= last:
                    parts.append((new, new, each))
            ranges.clear()
            for first, last, model in sorted(parts, key=lambda part: part[0]):
                if first <= last:
                    ranges.append(added := deepcopy(model))
                    added.attrib.update({"min": str(first), "max": str(last)})
                    if first == new:
                        added.attrib.pop("hidden", "")
            if not len(ranges):  # Excel takes an empty list for damage.
                self.root.remove(ranges)


class Workbook(Source):
    """Every sheet that has the column is polished."""

    def __init__(self, data: bytes, name: str, fields: Fields) -> None:
        self._name, self._fields = name, fields
        self._package = package = Package(data, name, ".xlsx")
        self._tables: dict[str, tuple[_Sheet, Header, _Row]] = {}
        self._titles: dict[str, str] = {}
        part, root = package.main_part("workbook")
        strings = [
            _string(item)
            for each in package.related(part, "sharedStrings").values()
            for item in package.xml(each).iterfind("{*}si")
        ]
        worksheets = package.related(part, "worksheet")
        for entry in root.iterfind("{*}sheets/{*}sheet"):
            link = next((value for key, value in entry.items() if str(key).endswith("}id")), None)
            if link in worksheets:
                self._titles[worksheets[str(link)]] = entry.get("name", "")
        guesses: list[list[str]] = [[]]
        for part in self._titles:
            sheet = _Sheet(package.xml(part), strings)
            with package.reading():
                top = list(islice(sheet.rows(), HEADER_SEARCH))
            guesses += [row.values for row in top[:10]]
            if (number := find_header([row.values for row in top], fields)) is not None:
                self._tables[part] = sheet, Header(top[number].values, fields, name), top[number]
        if not self._tables:
            raise fields.missing(name, "column", max(guesses, key=filled))

    def pieces(self) -> Iterator[Piece]:
        """Yield the rows below each header."""
        for part, (sheet, header, first) in self._tables.items():
            title = f", {self._titles[part]}" if len(self._titles) > 1 else ""
            with self._package.reading():
                for row in sheet.rows():
                    if row.number > first.number:
                        where = f"{self._name}{title}, row {row.number}"
                        yield header.piece(row.values, where, row.number, (part, row))

    def save(self, polished: Polished) -> Iterator[bytes]:
        """Yield the workbook with a new column on each of those sheets."""
        texts = {
            part: [(table[2], self._fields.into or "")] for part, table in self._tables.items()
        }
        for piece, result in polished:
            if result:
                if len(result.text.encode("utf-16-le", "replace")) > 2 * _LONGEST_CELL:
                    raise PolishError(
                        f"{piece.where}: polished, it is over Excel's limit of {_LONGEST_CELL:,} "
                        "characters a cell; split it up"
                    )
                part, row = piece.raw
                texts[part].append((row, result.text))
        with self._package.reading():
            for part, (sheet, header, _) in self._tables.items():
                sheet.add_column(header.column, texts[part], self._name)
        yield self._package.replace({part: table[0].root for part, table in self._tables.items()})

    def show(self, polished: Polished) -> Iterator[str]:
        """Yield the polished essays, each followed by an empty line."""
        return (text.rstrip("\r\n") + "\n\n" for text in super().show(polished))
