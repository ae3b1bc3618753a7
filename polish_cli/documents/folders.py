"""Finding the essays in a folder."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from polish_cli.documents.formats import format_of
from polish_cli.errors import PolishError

# Hidden files, and the lock files that Word and WPS keep beside an open document.
_PASSED_OVER = (".", "~$")


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    attributes = getattr(entry.stat(follow_symlinks=False), "st_file_attributes", 0)
    return entry.name.startswith(_PASSED_OVER) or bool(attributes & stat.FILE_ATTRIBUTE_HIDDEN)


def _is_document(name: str) -> bool:
    try:
        return format_of(name) is not None
    except PolishError:
        return True  # A .doc is somebody's essay: opening it will say how to convert it.


def walk(folder: Path) -> Iterator[Path]:
    """Yield the documents under a folder, by name. Links to folders are not followed.

    A folder that cannot be listed is yielded itself, to fail by name when it is opened.
    """
    try:
        with os.scandir(folder) as listing:
            entries = sorted((e for e in listing if not _is_hidden(e)), key=lambda e: e.name)
    except OSError:
        yield folder
        return
    for entry in entries:
        path = folder / entry.name
        if entry.is_dir(follow_symlinks=False):
            yield from walk(path)
        elif _is_document(entry.name) and (path.is_file() or not path.exists()):
            yield path
