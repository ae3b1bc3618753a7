"""Deciding which modifiers go."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from polish_cli.edits import Edit, apply
from polish_cli.errors import PolishError
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.places import Draft
from polish_cli.scripts import simplified
from polish_cli.text.characters import Span
from polish_cli.text.essay import Essay
from polish_cli.trimming.finding import Removable, removables
from polish_cli.trimming.judging import Judge

# Chosen from the cross-validation that models/trim_weights.py prints.
THRESHOLD = 0.8


@dataclass(frozen=True)
class Trimmed:
    """`text` is `source` less `deletions`. A deletion's `score` says how sure it is."""

    source: str
    text: str
    deletions: tuple[Edit, ...]

    @property
    def spans(self) -> list[Span]:
        """The deleted spans of `source`."""
        return [(each.offset, each.offset + len(each.text)) for each in self.deletions]

    def to_dict(self, path: str = "-") -> dict[str, Any]:
        """Return the object that `--json` prints."""
        return {"path": path, "text": self.text, "deletions": [d.to_dict() for d in self.deletions]}


class Trimmer:
    """Deletes what a teacher would strike out or, with `everything`, every removable modifier."""

    def __init__(
        self, *, everything: bool = False, dictionary: str | os.PathLike[str] | None = None
    ) -> None:
        self._everything = everything
        self._judge = Judge()  # It has the shipped counts, so a user's dictionary lends only words.
        self._dictionary = Dictionary(Path(dictionary) if dictionary else None)

    def trim(self, text: str, *, protected: Iterable[Span] = ()) -> Trimmed:
        """Trim one essay. Quotations and `protected` (start, end) spans stay as they are."""
        essay = Essay(simplified(text), protected)
        deletions = [
            edit
            for pile in removables(Draft(essay, self._dictionary.recognised))
            for each, score in self._condemned(essay, pile)
            for edit in self._edits(text, essay, each, score)
        ]
        kept, cursor, removed, undoing = [], 0, 0, []
        for each in deletions:
            kept.append(text[cursor : each.offset])
            undoing.append(Edit(each.offset - removed, each.text, each.head, each.score))
            cursor, removed = each.offset + len(each.text), removed + len(each.text)
        trimmed = "".join([*kept, text[cursor:]])
        if apply(trimmed, undoing) != text:
            raise PolishError("internal error: a deletion would have changed other text")
        return Trimmed(text, trimmed, tuple(deletions))

    def _condemned(self, essay: Essay, pile: list[Removable]) -> list[tuple[Removable, float]]:
        scored = [(each, self._judge.score(essay.text, each)) for each in pile]
        if self._everything:
            return scored
        if len(pile) == 1:
            return [(each, score) for each, score in scored if score >= THRESHOLD]
        # Of a pile, the best one stays; the last of the others takes the 、 before it along.
        best = min(range(len(pile)), key=lambda number: scored[number][1])
        return [
            (each if number < best else each.with_mark_before(pile[number - 1]), score)
            for number, (each, score) in enumerate(scored)
            if number != best and (score >= THRESHOLD or len(pile) > 2)
        ]

    def _edits(self, text: str, essay: Essay, removable: Removable, score: float) -> Iterator[Edit]:
        """Yield one deletion, or one for each line if the modifier is wrapped."""
        modifier = removable.modifier
        known = self._dictionary.has(modifier.words[-1] + modifier.particle, modifier.head.text)
        base = removable.sentence.window.start
        letters = range(base + modifier.head.start, base + modifier.head.end)
        head = "".join(text[essay.source_offset(each)] for each in letters)  # in the essay's script
        start = removable.start
        for end in range(start + 1, removable.end + 1):
            offset = essay.source_offset(start)
            if end == removable.end or essay.source_offset(end) != offset + end - start:
                yield Edit(
                    offset,
                    text[offset : offset + end - start],
                    head,
                    round(score, 3),
                    retrieved=known,
                )
                start = end
