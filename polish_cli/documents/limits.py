"""How much input is taken on. Each limit is far above any essay or class, and is checked early."""

from typing import IO

from polish_cli.errors import PolishError

MEGABYTE = 1_000_000
# One essay or record: a long novel. Plain text that is only indexed may be longer.
MOST_CHARACTERS = 1_000_000
# A text or Markdown file, or one record of JSONL or CSV. Those two stream, whatever their size.
MOST_TEXT_BYTES = 32 * MEGABYTE
# A .docx or .xlsx as stored, and once unpacked, pictures included.
MOST_FILE_BYTES = 200 * MEGABYTE
MOST_UNPACKED_BYTES = 500 * MEGABYTE
# The XML within one, which takes some twenty times its size in memory once parsed.
MOST_XML_BYTES = 64 * MEGABYTE


def too_large(name: str, what: str, limit: int) -> PolishError:
    """Return the error for `what` having passed a limit in bytes."""
    return PolishError(f"{name}: {what} is over the limit of {limit // MEGABYTE} MB; split it up")


def read_at_most(stream: IO[bytes], limit: int, name: str) -> bytes:
    """Read a stream to its end, or refuse it at `limit` bytes."""
    data = bytearray()
    while chunk := stream.read(MEGABYTE):
        data += chunk
        if len(data) > limit:
            raise too_large(name, "the file", limit)
        if len(chunk) < MEGABYTE:  # On a terminal, another read would wait for a second Ctrl-D.
            break
    return bytes(data)


def check_length(characters: int, name: str) -> None:
    """Refuse a text that is too long to polish as one document."""
    if characters > MOST_CHARACTERS:
        raise PolishError(
            f"{name}: {characters:,} characters is over the limit of {MOST_CHARACTERS:,} "
            "for one document; split it up"
        )
