"""Stepping through an essay's suggestions. The terminal's side is in cli/review.py."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from polish_cli.edits import Edit, Result
from polish_cli.scripts import simplified


def word_of(modifier: str) -> str:
    """Return a modifier's word as `avoid` lists it: simplified, and without its particle."""
    return simplified(modifier[:-1])


class _State(NamedTuple):
    position: int = 0
    turn: int = 0  # how many times another word was asked for here
    accepted: tuple[Edit, ...] = ()
    barred: tuple[str, ...] = ()


class Review:
    """One essay's review. `barred` holds the words refused for good, so far."""

    def __init__(self, result: Result, barred: Iterable[str] = ()) -> None:
        self._result = result
        self._history: list[_State] = []
        self._move(_State(barred=tuple(barred)))

    @property
    def position(self) -> int:
        """The index of the suggestion under review; their number once all are decided."""
        return self._history[-1].position

    @property
    def accepted(self) -> tuple[Edit, ...]:
        """The edits accepted so far, in order."""
        return self._history[-1].accepted

    @property
    def barred(self) -> tuple[str, ...]:
        """The words never to offer again."""
        return self._history[-1].barred

    @property
    def offer(self) -> Edit | None:
        """The suggestion under review, with the word now on offer; None when all are decided."""
        state = self._history[-1]
        if not (words := self._words(state)):
            return None
        turn = state.turn % len(words)
        others = (*words[turn + 1 :], *words[:turn])
        return replace(self._result.edits[state.position], text=words[turn], alternatives=others)

    def accept(self) -> None:
        """Keep the word on offer."""
        if offer := self.offer:
            self._move(_State(self.position + 1, 0, (*self.accepted, offer), self.barred))

    def skip(self) -> None:
        """Leave this place as it was."""
        if self.offer:
            self._move(_State(self.position + 1, 0, self.accepted, self.barred))

    def next_alternative(self) -> None:
        """Offer the next word for this place, and after the last the first again."""
        self._history[-1] = self._history[-1]._replace(turn=self._history[-1].turn + 1)

    def never(self) -> None:
        """Bar the word on offer, here and from now on."""
        if offer := self.offer:
            self._move(_State(self.position, 0, self.accepted, (*self.barred, word_of(offer.text))))

    def undo(self) -> None:
        """Take back the last decision."""
        if len(self._history) > 1:
            self._history.pop()

    def _words(self, state: _State) -> list[str]:
        if state.position == len(self._result.edits):
            return []
        edit = self._result.edits[state.position]
        used = {each.text[:-1] for each in state.accepted}
        offers = (edit.text, *edit.alternatives)
        return [m for m in offers if m[:-1] not in used and word_of(m) not in state.barred]

    def _move(self, state: _State) -> None:
        while state.position < len(self._result.edits) and not self._words(state):
            state = state._replace(position=state.position + 1)
        self._history.append(state)
