"""Setting up a run of the default command from its flags, and ending it."""

import hashlib
import os
import stat
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from polish_cli import __version__
from polish_cli.batch.journal import Journal
from polish_cli.batch.pipeline import Pipeline
from polish_cli.cli.delivery import Delivery
from polish_cli.cli.destination import Destination
from polish_cli.cli.review import Reviewer, keyboard
from polish_cli.cli.tally import Tally
from polish_cli.cli.terminal import Colour, say
from polish_cli.documents.sources import STDIN, Handling
from polish_cli.documents.text import detect
from polish_cli.engines.loading import DEFAULT_MODEL
from polish_cli.errors import PolishError
from polish_cli.options import Amount
from polish_cli.polisher import Polisher
from polish_cli.preferences import preferences_path, remember_to_avoid


def _settings(choices: dict[str, Any], handling: Handling, interactive: bool) -> str:
    """Return a hash of everything besides an input that shapes its output."""
    choices = {**choices, "model": choices["model"] or os.environ.get(DEFAULT_MODEL)}
    named = [Path(choices[key]) for key in ("model", "dictionary") if choices[key]]
    dates = [path.stat().st_mtime_ns for path in named if path.exists()]
    # A review adds words to avoid, which must not make the files that it finished look stale.
    shaping = {**choices, "avoid": None} if interactive else choices
    return hashlib.sha256(ascii((__version__, shaping, dates, handling)).encode()).hexdigest()[:16]


def run(
    destination: Destination,
    handling: Handling,
    choices: dict[str, Any],
    *,
    colour: Colour,
    interactive: bool,
    redo: bool,
) -> int:
    """Polish with `choices`, the arguments of Polisher, and return the exit status."""
    if handling.encoding:
        detect(b"", "", handling.encoding)  # One complaint about a wrong name, not one a file.
    jobs = destination.jobs
    printing = not destination.file and not any(job.target for job in jobs)
    on_screen = printing and sys.stdout.isatty()
    typed = any(job.path == STDIN for job in jobs) and os.isatty(0)
    # In a pipe, the next command may be writing to the screen, where a bar would garble it.
    piped = printing and not stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    watched = sys.stderr.isatty() and not piped and not typed
    if typed and interactive:
        raise PolishError("-i needs a file to review, or an essay piped in")
    if typed and sys.stderr.isatty():
        end = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        say(f"Type or paste an essay, then press {end} on a new line. For help: polish --help")
    settings = _settings(choices, handling, interactive)
    journal = Journal(settings) if destination.journalled else None
    tally, reviewer = Tally(), None
    with ExitStack() as stack:
        if interactive:
            reviewer = Reviewer(stack.enter_context(keyboard()), colour.applies(True))
            if on_screen:
                say("The result will only be printed. To save it, start again with -o FILE or -w.")
        pipeline = Pipeline(Polisher(**choices), handling, settings, None if redo else journal)
        if watched and not interactive:
            stack.enter_context(tally.showing_progress(len(jobs)))
        Delivery(destination, tally, journal, reviewer, colour.applies(on_screen)).run(pipeline)
    bulk = destination.many or tally.essays > 1 or tally.already_done > 0
    more = "; try --amount rich" * (choices["amount"] != Amount.RICH)
    tally.close(
        summary=bulk and (watched or not printing),
        hint="" if reviewer and reviewer.has_asked else f"nothing was added{more}",
    )
    if reviewer and reviewer.barred:
        preferences = preferences_path()
        remember_to_avoid(preferences, reviewer.barred)
        say(f"Will never suggest {'、'.join(reviewer.barred)} again. Change that in {preferences}")
    return tally.status
