"""From the paths on a command line to a list of jobs, refusing any that would harm an input."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from polish_cli.batch.journal import JOURNAL
from polish_cli.documents.folders import walk
from polish_cli.documents.sources import STDIN
from polish_cli.errors import PolishError


@dataclass(frozen=True, eq=False)
class Job:
    """One input, and the file that it becomes; None if it joins the others in one output."""

    path: Path
    target: Path | None = None

    @property
    def in_place(self) -> bool:
        """Whether the input is replaced."""
        return self.target == self.path


def is_folder(path: Path) -> bool:
    """Say whether an argument names a folder."""
    return path != STDIN and path.is_dir()


def _identity(path: Path) -> object:
    """Return what two names of one file share."""
    try:
        status = path.stat()
    except OSError:
        return path.absolute()
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


def _as_stored(name: Path) -> str:
    """Return what two names share if this platform's disks take them for one."""
    folds = sys.platform in ("darwin", "win32")
    return normalize("NFD", str(name)).casefold() if folds else str(name)


def _found(paths: Sequence[Path]) -> Iterator[tuple[Path, Path]]:
    """Yield each input with the place that it would have in a mirror."""
    for path in paths:
        if not is_folder(path):
            yield path, Path(path.name)
            continue
        files = list(walk(path))
        if not files:
            raise PolishError(f"{path}: holds no text, Markdown, Word, JSONL, CSV or Excel files")
        prefix = Path(path.resolve().name if len(paths) > 1 else "")
        yield from ((file, prefix / file.relative_to(path)) for file in files)


def check_spares_inputs(targets: Iterable[Path], jobs: Sequence[Job]) -> None:
    """Refuse to write over an input, under any of its names."""
    paths = {job.path for job in jobs}
    identities = {_identity(path) for path in paths - {STDIN} if path.is_file()}
    with suppress(OSError):  # Standard input may have been redirected from a file, or closed.
        if STDIN in paths and stat.S_ISREG((status := os.fstat(0)).st_mode):
            identities.add((status.st_dev, status.st_ino))
    for target in targets:
        if _identity(target) in identities:
            raise PolishError(f"{target}: -o would overwrite an input; use -w to polish in place")


def joined(paths: Sequence[Path]) -> list[Job]:
    """Plan to send every input to one output."""
    return [Job(file) for file, _ in _found(paths)]


def in_place(paths: Sequence[Path]) -> list[Job]:
    """Plan to replace every input, and only once if it has several names."""
    if STDIN in paths:
        raise PolishError("-w needs a file: standard input cannot be rewritten")
    files: dict[Path, Path] = {}
    for file, _ in _found(paths):
        files.setdefault(file.resolve() if file.exists() else file, file)
    return [Job(file, file) for file in files.values()]


def mirrored(paths: Sequence[Path], folder: Path) -> list[Job]:
    """Plan to write every input under `folder`, keeping the trees of folders."""
    if STDIN in paths:
        raise PolishError("standard input has no name to take in a folder; give -o a file")
    if folder.exists() and not folder.is_dir():
        raise PolishError(f"{folder}: is a file, and several inputs need a folder")
    found = list(_found(paths))
    root = folder.resolve()
    if any(is_folder(path) and path.resolve() in root.parents for path in paths):
        # Within an input folder, the output of an earlier run is not input; anything else is.
        others = [each for each in found if root not in each[0].resolve().parents]
        if len(others) < len(found) and not any(folder.rglob(JOURNAL)):
            raise PolishError(f"{folder}: -o would write among the inputs; name a new folder")
        found = others
    jobs: dict[str, Job] = {}
    for file, place in found:
        first = jobs.setdefault(_as_stored(place), Job(file, folder / place))
        if _identity(first.path) != _identity(file):
            raise PolishError(f"{first.path} and {file} would both become {folder / place}")
    check_spares_inputs((folder / place for _, place in found), list(jobs.values()))
    return list(jobs.values())
