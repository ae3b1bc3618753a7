"""What every engine is asked, and what it answers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.places import Draft
from polish_cli.modifiers.retrieval import Retriever
from polish_cli.options import Options
from polish_cli.text.essay import Window


class Suggestion(NamedTuple):
    """A modifier, with its particle, for the gap before `offset` in the essay's text.

    `score` runs from 0 to 1 and decides whether anything is inserted. `appeal` is added to it to
    choose among suggestions; it can drop one below the threshold, but never lift one over it.
    """

    offset: int
    modifier: str
    score: float
    appeal: float = 0.0


class Engine(Protocol):
    """Turns windows into suggestions. `suggest` may be called from several threads at once."""

    dictionary: Dictionary
    thresholds: Mapping[str, float]  # the lowest score that each amount accepts

    def suggest(self, draft: Draft, options: Options) -> list[Suggestion]:
        """Return suggestions in any order. They depend on nothing but the arguments."""


@runtime_checkable
class Retrieving(Protocol):
    """An engine that retrieves phrases as the paper does."""

    retriever: Retriever


@runtime_checkable
class Rewriting(Protocol):
    """An engine that writes whole answers, which evaluation can read before any guard does."""

    @property
    def settings(self) -> Mapping[str, str]:
        """What the answers depend on, beside the inputs, the dictionary and the seed."""

    def rewrite(self, windows: Sequence[Window], seed: int) -> list[list[Suggestion]]:
        """Return the insertions of each window's best answer, exactly as they were written."""
