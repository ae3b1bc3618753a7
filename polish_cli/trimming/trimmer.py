"""Deciding which modifiers go."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from polish_cli.edits import Edit, apply
from polish_cli.engines.builtin.encoding import Candidate
from polish_cli.engines.builtin.model import SHIPPED, Model
from polish_cli.engines.builtin.scoring import SIGNALS, Proposals, Scorer, sigmoid
from polish_cli.errors import PolishError
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.lexicon import PARTICLES
from polish_cli.modifiers.places import Draft
from polish_cli.scripts import simplified
from polish_cli.text.characters import Span
from polish_cli.text.essay import Essay
from polish_cli.trimming.finding import Removable, removables

# The log-odds that a teacher accepts a deletion, fitted by models/trim_weights.py.
WEIGHTS: dict[str, float] = {
    "kept": 0.7329,
    "vivid": -0.4465,
    "authored": -0.123,
    "author_place": -0.2894,
    "editor_place": 0.1449,
    "likelihood": -0.0534,
    "commonness": -0.0123,
    "piled": 1.8861,
    "listed": -1.8987,
    "hackneyed": 1.4857,
    "echoes": 1.9911,
    "parallel": -0.8314,
    "uses": -0.2424,
    "adverbial": -0.235,
    "bias": -2.8121,
}
THRESHOLD = 0.5

_CONTEXT_BEFORE, _CONTEXT_AFTER = 70, 40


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
        # The weights were fitted to the shipped counts, so a user's lends only its words.
        self._scorer = Scorer(Model(SHIPPED), Dictionary())
        self._dictionary = Dictionary(Path(dictionary) if dictionary else None)
        self.lexicon = self._dictionary.recognised

    def trim(self, text: str, *, protected: Iterable[Span] = ()) -> Trimmed:
        """Trim one essay. Quotations and `protected` (start, end) spans stay as they are."""
        essay = Essay(simplified(text), protected)
        deletions = [
            edit
            for pile in removables(Draft(essay, self.lexicon))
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
        scored = [(each, self._score(essay, each)) for each in pile]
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

    def _score(self, essay: Essay, removable: Removable) -> float:
        evidence = self.evidence(essay, removable)
        odds = sum(weight * evidence[name] for name, weight in WEIGHTS.items())
        return float(sigmoid(np.array(odds, np.float32)))

    def evidence(self, essay: Essay, removable: Removable) -> dict[str, float]:
        """Ask the ranker about putting the modifier back, and add what the essay shows."""
        before = essay.text[max(removable.start - _CONTEXT_BEFORE, 0) : removable.start]
        after = essay.text[removable.end : removable.end + _CONTEXT_AFTER]
        modifier = removable.modifier
        candidate = Candidate(len(before), modifier.words[-1] + modifier.particle)
        proposals = Proposals(self._scorer, before + after, [candidate.offset])
        proposals.retrieve(candidate.offset, [modifier.head.text] * len(PARTICLES))
        signals = self._scorer.signals(proposals, [candidate])[0]
        return {
            **dict(zip(SIGNALS, map(float, signals), strict=True)),
            "piled": removable.piled,
            "listed": removable.listed,
            "hackneyed": removable.hackneyed,
            "echoes": removable.echoes,
            "parallel": removable.parallel,
            "uses": min(removable.uses, 3),
            "adverbial": PARTICLES.index(modifier.particle),
            "bias": 1,
        }
