"""Writing a job's own file: whole or not at all, and in step with the journal."""

from collections.abc import Iterable
from pathlib import Path

from polish_cli.batch.journal import Journal, fingerprint
from polish_cli.batch.pipeline import Opened
from polish_cli.documents.atomic import cannot_write, replacing
from polish_cli.documents.base import Polished
from polish_cli.documents.formats import Format, format_of
from polish_cli.documents.sources import compressed, display_name
from polish_cli.errors import PolishError

_PLAIN = (Format.TEXT, Format.MARKDOWN)


class _Unchanged(Exception):
    """Leaves a file as it is, its date included."""


def _chunks(current: Opened, target: Path, polished: Polished) -> Iterable[bytes]:
    """Return the file's own format, or its text if it is binary and `target` is not."""
    kind = current.kind
    wanted = kind if target.name == current.job.path.name else format_of(target.name) or kind
    if wanted in _PLAIN and kind.is_binary:
        return (text.encode(errors="replace") for text in current.source.show(polished))
    if wanted != kind and wanted not in _PLAIN:
        name = display_name(current.job.path)
        raise PolishError(f"{target}: {name} is {kind}, and is not converted to {wanted}")
    return current.source.save(polished)


def write(current: Opened, target: Path, polished: Polished, journal: Journal | None) -> None:
    """Write the polished file. Given a journal, record it there and make any missing folders."""
    job = current.job
    chunks = _chunks(current, target, polished)
    try:
        if journal:
            target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target) as temporary:
            with temporary.open("wb") as file, compressed(file, target.name, "wb") as stream:
                stream.writelines(chunks)
            content = fingerprint(temporary)
            if job.in_place:
                if fingerprint(target) != current.content:
                    raise PolishError(f"{target}: changed while it was being polished; left alone")
                if journal:
                    journal.note_polished(target, content)
                if content == current.content:
                    raise _Unchanged
    except _Unchanged:
        pass
    except OSError as error:
        raise cannot_write(target, error) from error
    if journal and not job.in_place:
        journal.note_copy(target, content, current.content)
    if current.checkpoint:
        current.checkpoint.discard()
