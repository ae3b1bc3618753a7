"""Messages, progress and tables. Standard output carries results alone."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, TypeVar

from polish_cli.output.diff import harmless

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")


class Colour(StrEnum):
    """When to colour."""

    AUTO = "auto"
    ALWAYS = "always"
    NEVER = "never"

    def applies(self, to_terminal: bool) -> bool:
        """Say whether to colour. An explicit choice outranks NO_COLOR."""
        if self == Colour.AUTO:
            return (
                to_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
            )
        return self == Colour.ALWAYS


def say(message: str) -> None:
    """Print one line to standard error."""
    print(harmless(message).replace("\n", "\\n"), file=sys.stderr, flush=True)


def emit(text: str) -> None:
    """Write to standard output as UTF-8, leaving line ends as they are."""
    sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
    sys.stdout.buffer.flush()


def progress_bar() -> "Progress":
    """Return a progress display that shows only on a terminal and clears itself."""
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )


def tracked(items: Iterable[T], description: str) -> Iterator[T]:
    """Pass items through, counting them on a terminal."""
    with progress_bar() as bar:
        yield from bar.track(items, description=description)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a table of figures whose first column names the rows."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for number, heading in enumerate(headings):
        table.add_column(Text(harmless(heading)), justify="right" if number else "left")
    for row in rows:
        table.add_row(*(Text(harmless(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 1000).print(table)
