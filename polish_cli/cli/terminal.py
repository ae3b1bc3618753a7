"""Messages, progress and tables. Standard output carries results alone."""

import errno
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from typing import TYPE_CHECKING, TypeVar

from polish_cli.text.escaping import harmless, harmless_line

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")
INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports SIGINT and SIGPIPE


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
    print(harmless_line(message), file=sys.stderr, flush=True)


def quoted(path: os.PathLike[str]) -> str:
    """Return a path as it would be typed in this platform's shell."""
    text = os.fspath(path)
    return subprocess.list2cmdline([text]) if sys.platform == "win32" else shlex.quote(text)


def emit(text: str | bytes) -> None:
    """Write to standard output, text as UTF-8, leaving line ends as they are."""
    data = text if isinstance(text, bytes) else text.encode(errors="backslashreplace")
    rest = memoryview(data)
    while rest:  # An unbuffered stream may take only part.
        rest = rest[sys.stdout.buffer.write(rest) :]
    sys.stdout.buffer.flush()


def tidy_up_if_terminated() -> None:
    """Take a request to terminate as Ctrl-C, so that temporary files and workers are removed."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)


@contextmanager
def ending_promptly() -> Iterator[None]:
    """End at once on Ctrl-C, a request to terminate or a failed output, after the block tidies up.

    An ordinary exit would wait for the workers, which in a long document takes minutes.
    """
    tidy_up_if_terminated()
    try:
        yield
    except KeyboardInterrupt:
        os._exit(INTERRUPTED)
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        closed = errno.EINVAL if sys.platform == "win32" else errno.EPIPE
        if isinstance(error, BrokenPipeError) or (error.errno == closed and not error.filename):
            os._exit(_PIPE_CLOSED)
        say(f"polish: {error.filename or 'standard output'}: {error.strerror or error}")
        os._exit(2)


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
