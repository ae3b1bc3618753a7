"""Plain text files."""

import codecs
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from polish_cli.documents.base import EssayFile
from polish_cli.edits import Edit, Result
from polish_cli.errors import PolishError

BOM = "\ufeff"
# What Notepad and Excel write on Chinese systems. A wider choice makes short texts ambiguous.
_ENCODINGS = ("utf-8", "utf-8-sig", "gb18030", "big5hkscs", "utf-16", "utf-16-le", "utf-16-be")
# Text copied from a terminal or from DOS has these, and a few would make it count as binary.
_TEXT_CONTROLS = bytes.maketrans(b"\a\b\x1a\x1b", b"    ")


class Encoding(NamedTuple):
    """How a file was saved. `codec` neither reads nor writes a BOM; `bom` is the file's, or ""."""

    codec: str = "utf-8"
    bom: str = ""

    def encode(self, text: str, name: str) -> bytes:
        """Return the bytes of `text`. Bytes that were read but not understood go back unchanged."""
        try:
            return text.encode(self.codec, "surrogateescape")
        except UnicodeEncodeError as error:
            raise PolishError(
                f"{name}: {self.codec} has no {error.object[error.start]}; save the file as UTF-8"
            ) from error


def detect(data: bytes, name: str, encoding: str | None = None) -> Encoding:
    """Return the encoding of a file that is, or begins with, `data`. `encoding` overrides it."""
    if encoding is None:
        import chardet

        encoding = chardet.detect(
            data.translate(_TEXT_CONTROLS),
            compat_names=False,
            include_encodings=_ENCODINGS,
            no_match_encoding=None,
        )["encoding"]
    if encoding is None:
        raise PolishError(f"{name}: a binary file, or text in an encoding that needs --encoding")
    try:
        BOM.encode(encoding, "ignore")
    except (LookupError, ValueError) as error:
        raise PolishError(f"{encoding} is not an encoding: try utf-8 or gb18030") from error
    codec = codecs.lookup(encoding).name.removesuffix("-sig")
    if codec in ("utf-16", "utf-32"):
        codec += "-be" if data.startswith(BOM.encode(f"{codec}-be")) else "-le"
    mark = BOM.encode(codec, "ignore")
    return Encoding(codec, BOM if mark and data.startswith(mark) else "")


def undecodable(name: str, codec: str) -> PolishError:
    """Return the error for bytes that are not what their file's encoding allows."""
    return PolishError(f"{name}: not valid {codec} text; it is damaged, or needs --encoding")


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, Encoding]:
    """Return the text of a file's bytes, less any BOM, and how to write it back."""
    found = detect(data, name, encoding)
    try:
        text = data.decode(found.codec).removeprefix(found.bom)
    except UnicodeError as error:
        raise undecodable(name, found.codec) from error
    if "\0" in text:
        raise PolishError(f"{name}: a binary file, not text")
    return text, found


def read_text(path: Path) -> str:
    """Read a text file, keeping its line ends."""
    try:
        return decode(path.read_bytes(), str(path))[0]
    except OSError as error:
        raise PolishError(f"{path}: {error.strerror}") from error


class TextFile(EssayFile):
    """Plain text, written back with the encoding, BOM and line ends that it came with."""

    def __init__(self, data: bytes, name: str, encoding: str | None = None) -> None:
        self._name = name
        self.text, self._encoding = decode(data, name, encoding)

    def save(self, edits: Sequence[Edit], *, tracked: bool = True) -> bytes:
        """Return the file with `edits` inserted."""
        text = Result.of(self.text, edits).text
        return self._encoding.encode(self._encoding.bom + text, self._name)
