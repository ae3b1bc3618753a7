"""The counts of a run: its progress bar, its closing summary and its exit status."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from polish_cli.cli.terminal import progress_bar, say

if TYPE_CHECKING:
    from rich.progress import Progress

_MOST_NAMED = 20  # bad records; every bad file is named


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


@dataclass
class Tally:
    """`essays` and `insertions` count only files that were finished."""

    files: int = 0
    essays: int = 0
    insertions: int = 0
    already_done: int = 0
    bad_files: int = 0
    bad_records: int = 0
    _bar: "Progress | None" = None

    @contextmanager
    def showing_progress(self, files: int) -> Iterator[None]:
        """Show a bar of the files or, when there is only one, a count of its records."""
        with progress_bar() as self._bar:
            self._bar.add_task(
                "Files" if files > 1 else "Essays", total=files if files > 1 else None
            )
            yield

    def advance(self, *, file: bool) -> None:
        """Move the bar on by a file or by an essay, whichever it is counting."""
        for task in self._bar.tasks if self._bar else ():
            if self._bar and file == (task.total is not None):
                self._bar.advance(task.id)

    def bad_file(self, message: str) -> None:
        """Name a file that could not be done."""
        self.bad_files += 1
        say(f"polish: {message}")

    def bad_record(self, message: str) -> None:
        """Name a record that was left as it was."""
        self.bad_records += 1
        if self.bad_records <= _MOST_NAMED:
            say(f"polish: {message}")

    @property
    def status(self) -> int:
        """The exit status."""
        return 2 if self.bad_files or self.bad_records else 0

    def close(self, *, summary: bool, hint: str) -> None:
        """Say how the run went. `hint` is for a terminal, when nothing was added."""
        if summary or self.bad_records > _MOST_NAMED:
            records = f" ({_counted(self.essays, 'essay')})" * (self.essays != self.files)
            parts = {
                f"Polished {_counted(self.files, 'file')}{records}, "
                f"adding {_counted(self.insertions, 'modifier')}.": True,
                f"{self.already_done:,} already done (--redo does them again).": self.already_done,
                f"{_counted(self.bad_files, 'file')} failed.": self.bad_files,
                f"{_counted(self.bad_records, 'bad record')} left unpolished.": self.bad_records,
            }
            say(" ".join(part for part, applies in parts.items() if applies))
        if hint and self.files and not self.insertions and sys.stderr.isatty():
            say(f"polish: {hint}")
