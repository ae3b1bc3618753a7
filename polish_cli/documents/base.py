"""What every format of essay offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from polish_cli.edits import Edit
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
