"""JSON Lines. The new field is spliced into each line, so the rest keeps its very bytes."""

import json
from collections.abc import Iterator
from typing import IO

from polish_cli.documents.base import Piece, Polished
from polish_cli.documents.fields import Fields
from polish_cli.documents.lines import LineSource
from polish_cli.errors import PolishError
from polish_cli.text.escaping import harmless_json

_SHAPE = "JSONL has one object a line, with no comments, commas or brackets between them"


class JsonLines(LineSource):
    """One object a line."""

    def __init__(
        self, stream: IO[bytes], head: bytes, name: str, encoding: str | None, fields: Fields
    ) -> None:
        super().__init__(stream, head, name, encoding)
        self._fields = fields

    def pieces(self) -> Iterator[Piece]:
        """Yield every line. A bad first record means the wrong format or field, and ends it."""
        started = False
        for number, line in enumerate(self._lines(), 1):
            where = f"{self._name}, line {number}"
            try:
                piece = (
                    self._record(line, where, number) if line.strip() else Piece(where, raw=line)
                )
            except PolishError as error:
                if not started:
                    raise
                piece = Piece(where, problem=str(error), raw=line)
            started |= bool(line.strip())
            yield piece

    def _record(self, line: str, where: str, number: int) -> Piece:
        self._check_decoded(line, where)
        try:
            # Files that were joined with cat have a BOM in the middle.
            record = json.loads(line.removeprefix("\ufeff"), strict=False)
        except (ValueError, RecursionError) as error:
            raise PolishError(f"{where}: not valid JSON; {_SHAPE}") from error
        if not isinstance(record, dict):
            raise PolishError(f"{where}: not a JSON object; {_SHAPE}")
        if self._fields.text not in record:
            raise self._fields.missing(where, "field", record)
        if self._fields.into in record:
            raise self._fields.taken(where, "field")
        text = record[self._fields.text]
        if not isinstance(text, str | None):
            raise PolishError(f'{where}: "{self._fields.text}" is not a string')
        return Piece(where, text, line=number, id=record.get("id"), raw=line)

    def show(self, polished: Polished) -> Iterator[str]:
        """Yield each line with its new field, escaped as the line is."""
        for piece, result in polished:
            line: str = piece.raw
            if result:
                end = line.rindex("}")
                field = harmless_json({self._fields.into: result.text}, only_ascii=line.isascii())
                line = f"{line[:end]}, {field[1:-1]}{line[end:]}"
            yield line
