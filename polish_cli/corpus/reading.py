"""Streaming the documents of a corpus."""

import gzip
import hashlib
import json
import lzma
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from polish_cli.documents.formats import open_essay
from polish_cli.documents.text import decode
from polish_cli.errors import PolishError
from polish_cli.text.characters import Span

_SUFFIXES = (".txt", ".docx", ".jsonl", ".jsonl.xz", ".jsonl.gz")


class Document(NamedTuple):
    """One text of a corpus. `name` is its record's `id`, or else where it was found."""

    name: str
    text: str
    protected: Sequence[Span] = ()


def digest(text: str) -> int:
    """Return 64 bits that identify a text, whatever its spacing and line ends."""
    content = "".join(text.split()).encode(errors="replace")
    return int.from_bytes(hashlib.sha256(content).digest()[:8], "big")


def read_corpus(paths: Iterable[Path]) -> Iterator[Document]:
    """Yield the documents of files, folders and, for `-`, standard input."""
    for path in paths:
        if str(path) == "-":
            yield Document("-", decode(sys.stdin.buffer.read(), "standard input")[0])
        elif path.is_dir():
            found = (each for each in path.rglob("*") if each.name.lower().endswith(_SUFFIXES))
            yield from read_corpus(sorted(found))
        elif ".jsonl" in (suffix.lower() for suffix in path.suffixes):
            yield from _records(path)
        else:
            essay = open_essay(path.read_bytes(), str(path))
            yield Document(str(path), essay.text, essay.protected)


def _records(path: Path) -> Iterator[Document]:
    opener = {".xz": lzma.open, ".gz": gzip.open}.get(path.suffix.lower(), open)
    try:
        with opener(path, "rb") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield _record(line, f"{path}, line {number}")
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise PolishError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def _record(line: bytes, where: str) -> Document:
    try:
        record = json.loads(line)
    except ValueError as error:
        raise PolishError(f"{where}: not valid JSON") from error
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise PolishError(f'{where}: expected an object with a "text" string')
    return Document(str(record.get("id", where)), record["text"])
