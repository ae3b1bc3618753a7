"""From a request to a document, and from the reader's choices to a download. All in memory."""

import io
import re
import zipfile
from collections.abc import Iterable
from itertools import count
from pathlib import PurePosixPath

from polish_cli.documents.base import EssayFile
from polish_cli.documents.formats import open_essay
from polish_cli.documents.fresh import as_word
from polish_cli.documents.limits import check_length
from polish_cli.documents.text import TextFile
from polish_cli.documents.word import WordFile
from polish_cli.edits import Edit
from polish_cli.errors import PolishError
from polish_cli.web.schemas import Chosen, Source

# What would make a folder in a zip, or a name that Windows cannot unpack.
_NOT_IN_NAMES = re.compile(r'[\0-\x1f/\\:*?"<>|]|^[. ]+')


def open_text(text: str) -> EssayFile:
    """Open text as the command line opens its standard input."""
    return TextFile(text.encode(), "text", "utf-8")


def open_source(source: Source) -> EssayFile:
    """Open pasted text or an uploaded file."""
    if source.text is not None:
        return open_text(source.text)
    document = open_essay(source.data or b"", source.name)
    check_length(len(document.text), source.name)
    return document


def saved(chosen: Chosen, *, word: bool = False) -> bytes:
    """Return the essay with the choices made: in its own format or, with `word`, as a .docx."""
    document = open_source(chosen)
    edits = [Edit(each.offset, each.text, head="", score=1) for each in chosen.edits]
    edits.sort(key=lambda edit: edit.offset)
    for edit in edits:
        if not document.text[edit.offset : edit.offset + 1].isalnum():
            raise PolishError(f"{chosen.name}: no word begins at offset {edit.offset}")
    if word and not isinstance(document, WordFile):
        return as_word(document.text, edits, chosen.name)
    return document.save(edits)


def zipped(essays: Iterable[Chosen]) -> bytes:
    """Return a zip of the essays, each in its own format. Namesakes are numbered."""
    buffer = io.BytesIO()
    taken: set[str] = set()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for essay in essays:
            name = _free_name(essay.name, taken)
            taken.add(name.casefold())
            archive.writestr(name, saved(essay))
    return buffer.getvalue()


def _free_name(name: str, taken: set[str]) -> str:
    path = PurePosixPath(_NOT_IN_NAMES.sub("_", name) or "_")
    names = (f"{path.stem} ({n}){path.suffix}" if n > 1 else path.name for n in count(1))
    return next(each for each in names if each.casefold() not in taken)
