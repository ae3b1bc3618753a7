"""Streaming the documents of a corpus."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from polish_cli.documents.folders import walk
from polish_cli.documents.formats import Format
from polish_cli.documents.sources import STDIN, Handling, opened
from polish_cli.errors import PolishError
from polish_cli.text.characters import Span


class Document(NamedTuple):
    """One text of a corpus. `name` is its record's `id`, or else where it was found.

    `protected` holds the spans of `text` that are markup or headings, and must not be edited.
    """

    name: str
    text: str
    protected: Sequence[Span] = ()


def digest(text: str) -> int:
    """Return 64 bits that identify a text, whatever its spacing and line ends."""
    content = "".join(text.split()).encode(errors="replace")
    return int.from_bytes(hashlib.sha256(content).digest()[:8], "big")


def read_corpus(
    paths: Iterable[Path],
    *,
    field: str | None = None,
    kind: Format | None = None,
    encoding: str | None = None,
    prose_only: bool = False,
    on_error: Callable[[PolishError], None] | None = None,
) -> Iterator[Document]:
    """Yield the documents of files in any format, folders and, for `-`, standard input.

    `prose_only` blanks out Markdown's markup and code. Given `on_error`, a bad file within a
    folder is handed to it and the rest are read; any other bad input raises PolishError.
    """
    handling = Handling(kind, encoding, field, may_be_jsonl=True)
    for path in paths:
        if path == STDIN or not path.is_dir():
            yield from _documents(path, handling, prose_only)
            continue
        for file in walk(path):
            try:
                yield from _documents(file, handling, prose_only)
            except PolishError as error:
                if on_error is None:
                    raise
                on_error(error)


def _documents(path: Path, handling: Handling, prose_only: bool) -> Iterator[Document]:
    with opened(path, handling) as (kind, source):
        for piece in source.pieces():
            if piece.problem:
                raise PolishError(piece.problem)
            if piece.text is not None:
                name = piece.where if kind.has_records else path
                text = piece.prose if prose_only and piece.prose else piece.text
                yield Document(str(name if piece.id is None else piece.id), text, piece.protected)
