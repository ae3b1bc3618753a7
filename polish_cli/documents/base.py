"""What every format offers. A `Source` is any input; an `EssayFile` is one with a single essay."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from polish_cli.edits import Edit, Result
from polish_cli.text.characters import Span


class EssayFile(ABC):
    """One essay in its file. Edits count their offsets in `text`, and avoid `protected`."""

    text: str
    protected: Sequence[Span] = ()

    @property
    def prose(self) -> str:
        """`text` with any markup made invisible, character for character."""
        return self.text

    @abstractmethod
    def save(self, edits: Sequence[Edit], *, tracked: bool = True) -> bytes:
        """Return the file with `edits` inserted: as tracked changes, if the format has them."""


@dataclass(frozen=True)
class Piece:
    """An essay, a record, or something to pass through, such as a title row or a bad record."""

    where: str  # the file, and the line or row
    text: str | None = None  # None when there is nothing to polish
    protected: Sequence[Span] = ()
    prose: str | None = None  # as in EssayFile, where it differs from `text`
    line: int | None = None  # the line or row of a record
    id: Any = None
    author: str = ""
    problem: str = ""  # why a record could not be read
    raw: Any = None  # what its source needs to write it back


Polished = Iterable[tuple[Piece, Result | None]]


class Source(ABC):
    """An input, read as pieces and written back from the same pieces with their results."""

    @abstractmethod
    def pieces(self) -> Iterator[Piece]:
        """Yield the pieces in order, once."""

    @abstractmethod
    def save(self, polished: Polished) -> Iterator[bytes]:
        """Yield the polished file in its own format."""

    def show(self, polished: Polished) -> Iterator[str]:
        """Yield the polished file as text to read."""
        return (result.text for _, result in polished if result)
