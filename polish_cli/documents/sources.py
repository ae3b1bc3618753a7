"""Opening any input, whatever its format. Every command reads through here."""

import gzip
import lzma
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from polish_cli.documents.base import EssayFile, Piece, Polished, Source
from polish_cli.documents.delimited import Delimited
from polish_cli.documents.fields import Fields
from polish_cli.documents.formats import Format, format_of, open_essay
from polish_cli.documents.jsonl import JsonLines
from polish_cli.documents.limits import read_at_most
from polish_cli.documents.lines import reading

STDIN = Path("-")
_HEAD = 1 << 16
# After any BOM, and with the zero bytes of UTF-16 removed.
_LOOKS_LIKE_JSON = re.compile(rb'[\xef\xbb\xbf\xff\xfe]*\s*\[?\s*\{\s*"')


@dataclass(frozen=True)
class Handling:
    """How inputs are read and written back. None leaves a choice to the file."""

    kind: Format | None = None
    encoding: str | None = None
    field: str | None = None
    into: str | None = None
    tracked: bool = True
    # Whether an input of no declared format is JSONL if it looks so. `field` implies this.
    may_be_jsonl: bool = False


def display_name(path: Path) -> str:
    """Return what messages call an input."""
    return "standard input" if path == STDIN else str(path)


@contextmanager
def compressed(stream: IO[bytes], name: str, mode: str) -> Iterator[Any]:
    """Pass a stream through gzip or xz, if its name ends that way."""
    if name.lower().endswith(".gz"):
        with gzip.GzipFile("", mode, fileobj=stream, mtime=0) as packed:
            yield packed
    elif name.lower().endswith(".xz"):
        with lzma.LZMAFile(stream, mode) as packed_xz:
            yield packed_xz
    else:
        yield stream


class _OneEssay(Source):
    def __init__(self, file: EssayFile, name: str, tracked: bool) -> None:
        self._file, self._name, self._tracked = file, name, tracked

    def pieces(self) -> Iterator[Piece]:
        yield Piece(self._name, self._file.text, self._file.protected, self._file.prose)

    def save(self, polished: Polished) -> Iterator[bytes]:
        for _, result in polished:
            yield self._file.save(result.edits if result else (), tracked=self._tracked)


def _undeclared(head: bytes, handling: Handling) -> Format:
    if (handling.field or handling.may_be_jsonl) and _LOOKS_LIKE_JSON.match(
        head.replace(b"\0", b"")
    ):
        return Format.JSONL
    return Format.CSV if handling.field else Format.TEXT


@contextmanager
def opened(path: Path, handling: Handling) -> Iterator[tuple[Format, Source]]:
    """Open a file or, for `-`, standard input. The source can still be saved after the block."""
    name = display_name(path)
    kind = handling.kind or format_of(name)
    fields = Fields(handling.field or Fields().text, handling.into)
    source: Source
    with ExitStack() as stack:
        with reading(name):
            # Not sys.stdin: Python cannot exit while another thread waits on that object.
            is_file = path != STDIN
            file = stack.enter_context(open(path if is_file else 0, "rb", _HEAD, closefd=is_file))
            stream = stack.enter_context(compressed(file, name, "rb"))
            head = stream.peek(_HEAD)
            kind = kind or _undeclared(head, handling)
            if kind in (Format.JSONL, Format.CSV):
                reader = JsonLines if kind == Format.JSONL else Delimited
                source = reader(stream, head, name, handling.encoding, fields)
            else:
                data = read_at_most(stream, kind.most_bytes, name) if head else b""
                source = _whole(data, name, kind, handling, fields)
        yield kind, source


def _whole(data: bytes, name: str, kind: Format, handling: Handling, fields: Fields) -> Source:
    if kind == Format.XLSX:
        from polish_cli.documents.workbook import Workbook

        return Workbook(data, name, fields)
    file = open_essay(data, name, kind=kind, encoding=handling.encoding)
    return _OneEssay(file, name, handling.tracked)
