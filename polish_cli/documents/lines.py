"""Files of records that are read and written a line at a time, in constant memory."""

import io
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from polish_cli.documents.base import Polished, Source
from polish_cli.documents.limits import MOST_TEXT_BYTES, too_large
from polish_cli.documents.text import detect, undecodable
from polish_cli.errors import PolishError

_UNDECODED = re.compile("[\udc80-\udcff]")


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Name the file in any failure to open, read or unpack it."""
    try:
        yield
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise PolishError(f"{name}: {getattr(error, 'strerror', None) or error}") from error


def split_ending(line: str) -> tuple[str, str]:
    """Return a line's content and its line end."""
    content = line.rstrip("\r\n")
    return content, line[len(content) :]


class LineSource(Source):
    """`head` is the start of `stream`, not yet consumed, from which the encoding is told."""

    def __init__(self, stream: IO[bytes], head: bytes, name: str, encoding: str | None) -> None:
        self._stream, self._name = stream, name
        self._encoding = detect(head, name, encoding)

    def _lines(self) -> Iterator[str]:
        """Yield the lines with their ends. A damaged byte spoils its own line and no other."""
        codec, bom = self._encoding
        text = io.TextIOWrapper(self._stream, codec, "surrogateescape", newline="")
        try:
            with reading(self._name):
                while line := text.readline(MOST_TEXT_BYTES):
                    if len(line) == MOST_TEXT_BYTES:
                        raise too_large(self._name, "one line", MOST_TEXT_BYTES)
                    yield line.removeprefix(bom)
                    bom = ""
        except UnicodeError as error:
            raise undecodable(self._name, codec) from error

    def _check_decoded(self, text: str, where: str) -> None:
        if _UNDECODED.search(text):
            raise undecodable(where, self._encoding.codec)

    def save(self, polished: Polished) -> Iterator[bytes]:
        """Yield the lines in the encoding that they came in."""
        bom = self._encoding.bom
        for line in self.show(polished):
            yield self._encoding.encode(bom + line, self._name)
            bom = ""
