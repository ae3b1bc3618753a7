"""Plain text files."""

from pathlib import Path

from polish_cli.errors import PolishError


def decode(data: bytes, name: str) -> str:
    """Return the text of a file's bytes, less any BOM."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise PolishError(f"{name}: not UTF-8 text (byte {error.start})") from error
    if "\0" in text:
        raise PolishError(f"{name}: a binary file, not text")
    return text


def read_text(path: Path) -> str:
    """Read a text file, keeping its line ends."""
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise PolishError(f"{path}: {error.strerror}") from error
