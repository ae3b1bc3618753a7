"""How much an essay invites description, which no single passage shows.

Raters keep more of the same-scored insertions in an essay that is full of good places for them,
above all before nouns, and fewer in argument or plain report.
"""

import math
from collections.abc import Sequence

from polish_cli.engines.base import Suggestion
from polish_cli.modifiers.lexicon import ADVERBIAL, ATTRIBUTIVE

_GOOD = 0.6  # the score at which a gap counts
_COUNTS_FOR = {ATTRIBUTIVE: 3, ADVERBIAL: 1}
_USUAL = 0.03  # that count, for each character
_PRIOR = 200  # characters of a usual essay, added so that a short text stays near the usual
_SLOPE, _LARGEST_SHIFT = 28, 0.8  # in log-odds


def weighed(suggestions: Sequence[Suggestion], length: int) -> list[Suggestion]:
    """Raise or lower all the scores of an essay of `length` characters."""
    ascending = sorted(suggestions, key=lambda each: each.score)
    best = {each.offset: each.modifier for each in ascending if each.score >= _GOOD}
    count = sum(_COUNTS_FOR[modifier[-1]] for modifier in best.values())
    shift = _SLOPE * (count - _USUAL * length) / (length + _PRIOR)
    factor = math.exp(max(-_LARGEST_SHIFT, min(shift, _LARGEST_SHIFT)))
    return [
        each._replace(score=factor * each.score / (1 + (factor - 1) * each.score))
        for each in suggestions
    ]
