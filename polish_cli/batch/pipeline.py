"""Every essay of every job goes through one pool of workers, and comes out grouped by job."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from polish_cli.batch.checkpoint import Checkpoint
from polish_cli.batch.journal import Journal, fingerprint
from polish_cli.batch.plan import Job
from polish_cli.documents.base import Piece, Polished, Source
from polish_cli.documents.formats import Format
from polish_cli.documents.limits import check_length
from polish_cli.documents.lines import reading
from polish_cli.documents.sources import STDIN, Handling, opened
from polish_cli.edits import Result
from polish_cli.errors import PolishError
from polish_cli.parallel import streaming
from polish_cli.polisher import Polisher


@dataclass(frozen=True)
class Opened:
    """A job whose input is being read. `content` is its fingerprint, if it has a target."""

    job: Job
    kind: Format
    source: Source
    content: str
    checkpoint: Checkpoint | None


class _Step(NamedTuple):
    """A job's first step has no piece, and its last may have an error."""

    job: Job
    input: Opened | None = None
    piece: Piece | None = None
    result: Result | None = None
    error: PolishError | None = None


# Gives a job's input, or None if it was done before, and its pieces. Either may raise PolishError.
Outcome = Callable[[], tuple[Opened | None, Polished]]


@dataclass(frozen=True)
class Pipeline:
    """With a `journal`, jobs that it knows to be done are passed over."""

    polisher: Polisher
    handling: Handling
    settings: str
    journal: Journal | None

    def run(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        """Yield the jobs' outcomes in order. Each must be used, or dropped, before the next."""
        steps = (step for job in jobs for step in self._read(job))
        with closing(streaming(self._polish, steps)) as polished:
            for _, group in groupby(polished, key=lambda step: step.job):
                yield _outcome(group)

    def _read(self, job: Job) -> Iterator[_Step]:
        try:
            with opened(job.path, self.handling) as (kind, source):
                with reading(str(job.path)):
                    is_file = job.path != STDIN and job.path.is_file()
                    content = fingerprint(job.path) if job.target and is_file else ""
                    if self._is_done(job, content):
                        yield _Step(job)
                        return
                    target = job.target if kind.has_records else None
                    checkpoint = Checkpoint(target, self.settings) if target else None
                current = Opened(job, kind, source, content, checkpoint)
                yield _Step(job, current)
                for piece in source.pieces():
                    yield _Step(job, current, _within_limit(piece, kind))
        except PolishError as error:
            yield _Step(job, error=error)

    def _is_done(self, job: Job, content: str) -> bool:
        if not (self.journal and job.target and content):
            return False
        if job.in_place:
            return self.journal.is_polished(job.target, content)
        return self.journal.has_copy(job.target, content)

    def _polish(self, step: _Step) -> _Step:
        piece, checkpoint = step.piece, step.input and step.input.checkpoint
        if piece is None or piece.text is None:
            return step
        result = checkpoint.recall(piece.text) if checkpoint else None
        if result is None:
            found = self.polisher.polish(piece.prose or piece.text, protected=piece.protected)
            result = Result.of(piece.text, found.edits)
            if checkpoint:
                checkpoint.keep(result)
        return step._replace(result=result)


def _within_limit(piece: Piece, kind: Format) -> Piece:
    try:
        check_length(len(piece.text or ""), piece.where)
    except PolishError as error:
        if not kind.has_records:
            raise
        return replace(piece, text=None, problem=str(error))
    return piece


def _outcome(steps: Iterator[_Step]) -> Outcome:
    def checked() -> Iterator[_Step]:
        for step in steps:
            if step.error:
                raise step.error
            yield step

    def begin() -> tuple[Opened | None, Polished]:
        rest = checked()
        return next(rest).input, ((step.piece, step.result) for step in rest if step.piece)

    return begin
