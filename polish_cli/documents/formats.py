"""Telling formats apart, and opening an essay in any of them. Each is imported when it is met."""

from enum import StrEnum
from pathlib import PurePath

from polish_cli.documents.base import EssayFile
from polish_cli.documents.limits import MOST_FILE_BYTES, MOST_TEXT_BYTES, too_large
from polish_cli.documents.text import TextFile
from polish_cli.errors import PolishError


class Format(StrEnum):
    """The formats that are read and written."""

    TEXT = "text"
    MARKDOWN = "markdown"
    DOCX = "docx"
    JSONL = "jsonl"
    CSV = "csv"
    XLSX = "xlsx"

    @property
    def has_records(self) -> bool:
        """Whether a file holds many essays, one a record."""
        return self in (Format.JSONL, Format.CSV, Format.XLSX)

    @property
    def is_binary(self) -> bool:
        """Whether a file is unfit for a terminal."""
        return self in (Format.DOCX, Format.XLSX)

    @property
    def most_bytes(self) -> int:
        """The largest file that is read whole. JSONL and CSV stream, and have no limit."""
        return MOST_FILE_BYTES if self.is_binary else MOST_TEXT_BYTES


_SUFFIXES = {
    Format.TEXT: (".txt",),
    Format.MARKDOWN: (".md", ".markdown"),
    Format.DOCX: (".docx",),
    Format.JSONL: (".jsonl", ".ndjson", ".jsonl.gz", ".jsonl.xz"),
    Format.CSV: (".csv", ".tsv"),
    Format.XLSX: (".xlsx",),
}
_TO_DOCX = "open it in Word or WPS and use Save As to make a .docx"
_TO_XLSX = "open it in Excel or WPS and use Save As to make an .xlsx"
_CONVERSIONS = {
    **dict.fromkeys((".doc", ".wps", ".rtf", ".odt", ".docm", ".pdf"), _TO_DOCX),
    **dict.fromkeys((".xls", ".et", ".ods", ".xlsm"), _TO_XLSX),
}
# These can be all ASCII, and would pass for text under another name or from a pipe.
_SIGNATURES = {b"%PDF-": ".pdf", b"{\\rtf": ".rtf"}


def _unsupported(name: str, suffix: str) -> PolishError:
    return PolishError(f"{name}: {suffix} files cannot be read; {_CONVERSIONS[suffix]}")


def format_of(name: str) -> Format | None:
    """Return the format that a file name declares. Refuse one that must be converted first."""
    if (suffix := PurePath(name).suffix.lower()) in _CONVERSIONS:
        raise _unsupported(name, suffix)
    return next((each for each, ends in _SUFFIXES.items() if name.lower().endswith(ends)), None)


def format_to_write(name: str) -> Format | None:
    """Return the format that an output's name declares. Refuse one that is never written."""
    if (suffix := PurePath(name).suffix.lower()) in _CONVERSIONS:
        advice = "; make a report with --html, and print that" * (suffix == ".pdf")
        raise PolishError(f"{name}: {suffix} files cannot be written{advice}")
    return format_of(name)


def open_essay(
    data: bytes, name: str, *, kind: Format | None = None, encoding: str | None = None
) -> EssayFile:
    """Open a file that holds one essay. Unless `kind` is given, `name` tells the format."""
    kind = kind or format_of(name) or Format.TEXT
    if kind.has_records:
        raise PolishError(f"{name}: holds records, not one essay")
    if len(data) > kind.most_bytes:
        raise too_large(name, "the file", kind.most_bytes)
    for signature, suffix in _SIGNATURES.items():
        if data.startswith(signature):
            raise _unsupported(name, suffix)
    if kind != Format.DOCX and data.startswith(b"PK\3\4"):
        raise PolishError(
            f"{name}: a binary file; if it is Word or Excel, use --format docx or xlsx"
        )
    if kind == Format.DOCX:
        from polish_cli.documents.word import WordFile

        return WordFile(data, name)
    if kind == Format.MARKDOWN:
        from polish_cli.documents.markdown import MarkdownFile

        return MarkdownFile(data, name, encoding)
    return TextFile(data, name, encoding)
