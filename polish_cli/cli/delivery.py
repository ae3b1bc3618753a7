"""Taking each job's results to their file or to the screen, and carrying on past bad ones."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from typer import Exit

from polish_cli.batch.journal import Journal
from polish_cli.batch.pipeline import Opened, Outcome, Pipeline
from polish_cli.batch.writing import write
from polish_cli.cli.destination import Destination
from polish_cli.cli.review import Reviewer
from polish_cli.cli.tally import Tally
from polish_cli.cli.terminal import emit
from polish_cli.documents.atomic import replacing
from polish_cli.documents.base import Polished
from polish_cli.documents.sources import compressed
from polish_cli.errors import PolishError
from polish_cli.output import report, views
from polish_cli.output.views import View
from polish_cli.text.escaping import harmless


def _encoded(texts: Iterable[str]) -> Iterator[bytes]:
    return (text.encode(errors="backslashreplace") for text in texts)


class _NotReviewed(Exception):
    """Leaves a file for the next review, when the user quit before accepting anything in it."""


@dataclass
class Delivery:
    """One run of the default command."""

    destination: Destination
    tally: Tally
    journal: Journal | None
    reviewer: Reviewer | None
    colour: bool

    def run(self, pipeline: Pipeline) -> None:
        """Do every job."""
        chunks = self._chunks(pipeline)
        if self.destination.view == View.HTML:
            chunks = _framed(chunks)
        if file := self.destination.file:
            self._write_joined(file, chunks)
        else:
            for chunk in chunks:
                emit(chunk)

    def _write_joined(self, path: Path, chunks: Iterator[bytes]) -> None:
        if path == Path(os.devnull):
            for _ in chunks:
                pass
            return
        with replacing(path) as temporary, temporary.open("wb") as file:
            with compressed(file, path.name, "wb") as stream:
                stream.writelines(chunks)
            if not self.tally.files:
                raise Exit(self.tally.status)  # An earlier output is worth more than an empty one.

    def _chunks(self, pipeline: Pipeline) -> Iterator[bytes]:
        for outcome in pipeline.run(self.destination.jobs):
            try:
                yield from self._deliver(outcome)
            except _NotReviewed:
                return
            except PolishError as error:
                self.tally.bad_file(str(error))
            self.tally.advance(file=True)
            if self.reviewer and self.reviewer.has_quit:
                return
            if self.tally.bad_files and not self.destination.many:
                return

    def _deliver(self, outcome: Outcome) -> Iterator[bytes]:
        current, polished = outcome()
        if current is None:
            self.tally.already_done += 1
            return
        counts = Tally()
        polished = self._reviewed(polished, counts)
        if target := current.job.target:
            write(current, target, polished, self.journal)
        else:
            yield from self._shown(current, polished)
        self.tally.files += 1
        self.tally.essays += counts.essays
        self.tally.insertions += counts.insertions

    def _reviewed(self, polished: Polished, counts: Tally) -> Polished:
        for piece, result in polished:
            if piece.problem:
                self.tally.bad_record(piece.problem)
            if result:
                if self.reviewer:
                    result = self.reviewer.review(views.title(piece), result)
                counts.essays += 1
                counts.insertions += len(result.edits)
                self.tally.advance(file=False)
            yield piece, result
        if self.journal and self.reviewer and self.reviewer.has_quit and not counts.insertions:
            raise _NotReviewed

    def _shown(self, current: Opened, polished: Polished) -> Iterator[bytes]:
        view, many = self.destination.view, self.destination.many
        on_screen = not self.destination.file and sys.stdout.isatty()
        if view == View.JSON:
            return _encoded(views.json_lines(polished, str(current.job.path)))
        if view == View.HTML:
            return _encoded(views.articles(polished))
        if view == View.DIFF:
            titled = many or current.kind.has_records
            texts = views.diffs(polished, titled=titled, colour=self.colour)
        elif many or on_screen or current.kind.is_binary:
            texts = current.source.show(polished)
        else:
            return current.source.save(polished)
        if many or on_screen:
            texts = map(views.whole_lines, texts)
        return _encoded(map(harmless, texts) if on_screen and not view else texts)


def _framed(articles: Iterator[bytes]) -> Iterator[bytes]:
    if (first := next(articles, None)) is not None:
        yield report.OPENING.encode() + first
        yield from articles
        yield report.CLOSING.encode()
