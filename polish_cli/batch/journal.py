"""Which files are done, so that running again neither repeats work nor polishes twice.

Each folder that is written to has a hidden file of JSON lines, holding names and hashes.
"""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from polish_cli.documents.atomic import cannot_write
from polish_cli.errors import PolishError

JOURNAL = ".polish-done"
FORMAT_VERSION = 1


def fingerprint(path: Path) -> str:
    """Return the hash of a file's bytes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


class _Folder:
    def __init__(self, path: Path) -> None:
        self.polished: set[str] = set()  # of the files written, under whatever name
        self.made_from: dict[str, str] = {}  # of copies, by name
        for line in path.read_bytes().splitlines() if path.is_file() else ():
            with suppress(ValueError, LookupError, TypeError):  # A line that a crash cut short.
                entry = json.loads(line)
                if entry["version"] != FORMAT_VERSION:
                    raise PolishError(f"{path}: written by another version of polish; delete it")
                self.polished.add(entry["polished"])
                if "from" in entry:
                    self.made_from[entry["name"]] = entry["from"]


class Journal:
    """Answers as of the start of this run. `settings` identifies all that shapes the output."""

    def __init__(self, settings: str) -> None:
        self._settings = settings
        self._folders: dict[Path, _Folder] = {}

    def _beside(self, target: Path) -> _Folder:
        path = target.resolve().with_name(JOURNAL)
        if path not in self._folders:
            self._folders[path] = _Folder(path)
        return self._folders[path]

    def is_polished(self, path: Path, content: str) -> bool:
        """Say whether a file with this fingerprint is what an earlier run wrote."""
        return content in self._beside(path).polished

    def has_copy(self, target: Path, content: str) -> bool:
        """Say whether `target` was made from such an input, and so may hold the user's edits."""
        made_from = self._beside(target).made_from.get(target.name)
        return made_from == f"{content} {self._settings}" and target.is_file()

    def note_polished(self, path: Path, content: str) -> None:
        """Record what `path` is about to become. If it never does, the entry matches nothing."""
        self._append(path, {"polished": content})

    def note_copy(self, target: Path, content: str, source: str) -> None:
        """Record what `target` has become, and the fingerprint of its input."""
        self._append(target, {"polished": content, "from": f"{source} {self._settings}"})

    def _append(self, target: Path, entry: dict[str, str]) -> None:
        self._beside(target)
        path = target.resolve().with_name(JOURNAL)
        line = json.dumps({"version": FORMAT_VERSION, "name": target.name, **entry})
        try:
            with path.open("ab") as file:
                file.write(f"\n{line}".encode())  # The line end goes first, to close a torn line.
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise cannot_write(path, error) from error
