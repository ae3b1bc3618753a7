"""Edits are plain data; `apply` alone turns them into text."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from polish_cli.errors import PolishError


@dataclass(frozen=True)
class Edit:
    """One modifier. `offset` counts code points into the input; `score` runs from 0 to 1.

    `alternatives` holds up to four other modifiers, best first. `retrieved` says whether the
    dictionary has `text` for `head`.
    """

    offset: int
    text: str
    head: str
    score: float
    alternatives: tuple[str, ...] = ()
    retrieved: bool = False

    def to_dict(self) -> dict[str, Any]:
        """Return the edit as `--json` shows it."""
        return {**asdict(self), "alternatives": list(self.alternatives)}

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Edit":
        """Return the edit that `to_dict` described."""
        return cls(**{**fields, "alternatives": tuple(fields["alternatives"])})


@dataclass(frozen=True)
class Result:
    """`text` is `source` with `edits` inserted."""

    source: str
    text: str
    edits: tuple[Edit, ...]

    @classmethod
    def of(cls, source: str, edits: Sequence[Edit]) -> "Result":
        """Insert `edits`, checking that deleting them gives back `source` exactly."""
        ordered = tuple(sorted(edits, key=lambda edit: edit.offset))
        text = apply(source, ordered)
        if _undo(text, ordered) != source:
            raise PolishError("internal error: an edit would have changed the original text")
        return cls(source, text, ordered)

    def to_dict(self, path: str = "-") -> dict[str, Any]:
        """Return the object that `--json` prints."""
        return {"path": path, "text": self.text, "edits": [edit.to_dict() for edit in self.edits]}


def pieces(source: str, edits: Sequence[Edit]) -> list[str]:
    """Return the source's text and the edits' texts by turns. `edits` must be in order."""
    parts, cursor = [], 0
    for edit in edits:
        parts += [source[cursor : edit.offset], edit.text]
        cursor = edit.offset
    return [*parts, source[cursor:]]


def apply(source: str, edits: Sequence[Edit]) -> str:
    """Return `source` with `edits`, which must be in order, inserted."""
    return "".join(pieces(source, edits))


def _undo(text: str, edits: Sequence[Edit]) -> str | None:
    kept, cursor, shift = [], 0, 0
    for edit in edits:
        start = edit.offset + shift
        if not text.startswith(edit.text, start):
            return None
        kept.append(text[cursor:start])
        cursor, shift = start + len(edit.text), shift + len(edit.text)
    return "".join([*kept, text[cursor:]])
