"""How likely a teacher is to accept a deletion."""

import json
import re

import numpy as np

from polish_cli.engines.builtin.encoding import Candidate
from polish_cli.engines.builtin.model import SHIPPED, Floats, Model
from polish_cli.engines.builtin.scoring import SIGNALS, Proposals, Scorer, sigmoid
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.lexicon import ADVERBIAL, PARTICLES
from polish_cli.text.characters import CLAUSE_END, FULL_STOPS, is_han
from polish_cli.trimming.finding import Removable

# Written by models/trim_weights.py. They fit the shipped model and dictionary, and no others.
WEIGHTS = SHIPPED.parent / "trim.json"

# In characters before and after: where a reader notices a repeat, and what the ranker is shown.
_HEARD_BEFORE, _HEARD_AFTER = 60, 45
_READ_BEFORE, _READ_AFTER = 36, 24
_CLOSE, _NEARBY = 9, 20
_SHORT_CLAUSE, _LONG_CLAUSE = 6, 25
_SENTENCE_END = re.compile(f"[{FULL_STOPS}\n]")
# Praise that fits anything, and so says nothing.
_HACKNEYED = frozenset("美丽 漂亮 好看 美好 美妙 优美 可爱 伟大 奇妙 神奇 迷人".split())


def _cues(removable: Removable, before: str, after: str) -> dict[str, float]:
    """Say what the text shows: is the word repeated, is that on purpose, and is it needed?"""
    word = removable.modifier.words[0]
    letters = set(word)
    opening, rest = CLAUSE_END.split(before)[-1], CLAUSE_END.split(after)[0]
    around = f"{before} {after}"
    repeats = around.count(word)
    hackneyed = word in _HACKNEYED
    return {
        "piled": removable.piled,
        "listed": removable.listed,
        "hackneyed": hackneyed,
        "hackneyed_repeat": hackneyed and repeats > 0,
        "repeat": repeats > 0,
        "earlier": word in before,
        "earlier_in_paragraph": word in before.rpartition("\n")[2],
        "later_in_sentence": word in _SENTENCE_END.split(after)[0],
        "refrain": repeats > 1 and not hackneyed,
        "same_lead": before[-2:] + word in around,
        "same_opening": not opening and re.search(rf"\W{word}", around) is not None,
        "picked_up": not is_han(before[-1:]) and word in before[-len(word) - 4 :],
        "in_head": not letters.isdisjoint(removable.modifier.head.text),
        "in_clause": not repeats and not letters.isdisjoint(opening[-_CLOSE:] + rest[:_CLOSE]),
        "in_nearby": not repeats and not letters.isdisjoint(before[-_NEARBY:] + after[:_NEARBY]),
        "clause_length": min(len(opening + rest) / _LONG_CLAUSE, 1),
        "short_clause": len(opening + rest) < _SHORT_CLAUSE,
        "adverbial": removable.modifier.particle == ADVERBIAL,
    }


class Witness:
    """Gathers the evidence about a modifier."""

    def __init__(self) -> None:
        self._scorer = Scorer(Model(SHIPPED), Dictionary())

    def evidence(self, text: str, removable: Removable) -> tuple[dict[str, float], Floats]:
        """Ask the ranker about putting it back; return named values, and the ranker's state."""
        before = text[max(removable.start - _HEARD_BEFORE, 0) : removable.start]
        after = text[removable.end : removable.end + _HEARD_AFTER]
        modifier, read = removable.modifier, before[-_READ_BEFORE:]
        candidate = Candidate(len(read), modifier.words[-1] + modifier.particle)
        proposals = Proposals(self._scorer, read + after[:_READ_AFTER], [candidate.offset])
        proposals.retrieve(candidate.offset, [modifier.head.text] * len(PARTICLES))
        (signals,), (state,) = self._scorer.rank(proposals, [candidate])
        named = dict(zip(SIGNALS, map(float, signals), strict=True))
        return named | _cues(removable, before, after), state


class Judge:
    """A logistic model of the evidence."""

    def __init__(self) -> None:
        self._witness = Witness()
        self._weights = json.loads(WEIGHTS.read_bytes())
        self._state_weights = np.array(self._weights["state"], np.float32)

    def score(self, text: str, removable: Removable) -> float:
        """Return the chance that a teacher accepts this deletion from an essay's text."""
        named, state = self._witness.evidence(text, removable)
        odds = self._weights["bias"] + sum(self._weights[name] * named[name] for name in named)
        return float(sigmoid(state @ self._state_weights + odds))
