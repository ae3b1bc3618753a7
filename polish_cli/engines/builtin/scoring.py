"""From the network's outputs to one calibrated score."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from polish_cli.engines.builtin import encoding
from polish_cli.engines.builtin.encoding import Candidate
from polish_cli.engines.builtin.model import Floats, Model
from polish_cli.modifiers.dictionary import Dictionary, Pair
from polish_cli.modifiers.lexicon import PARTICLES
from polish_cli.options import Amount

# The columns of `Ranking.signals`. A score is the sigmoid of their weighted sum, plus "bias".
SIGNALS = ("kept", "vivid", "authored", "author_place", "editor_place", "likelihood", "commonness")

# The dictionary's part in a modifier's likelihood, and the counts that it needs to have half of it.
_DICTIONARY_SHARE = 0.3
_SMOOTHING = 4
_LEAST_LIKELY = 1e-5
_LEAST_COMMON = 3e-4
_CACHED_HEADS = 4000


def sigmoid(logits: Floats) -> Floats:
    """Return probabilities."""
    probabilities: Floats = (1 + np.tanh(logits / 2)) / 2
    return probabilities


def blended(signals: Floats, weights: Mapping[str, float]) -> Floats:
    """Return the log-odds that `weights` give each row of SIGNALS."""
    row = np.array([weights.get(signal, 0) for signal in SIGNALS], np.float32)
    odds: Floats = (signals * row).sum(1) + weights.get("bias", 0)
    return odds


class Ranking(NamedTuple):
    """A row for each candidate: its SIGNALS, and the encoder's hidden state for it."""

    signals: Floats
    states: Floats


class Scorer:
    """A model and a dictionary, and what they say together."""

    def __init__(self, model: Model, dictionary: Dictionary) -> None:
        self.model = model
        self.dictionary = dictionary
        self.numbers = {modifier: number for number, modifier in enumerate(model.modifiers)}
        self._commonness: Mapping[str, float] = model.manifest["commonness"]
        self.pairs = lru_cache(_CACHED_HEADS)(self._pairs)

    def _pairs(self, head: str, particle: str) -> dict[str, tuple[Pair, float]]:
        """Map the head's modifiers to their pairs and their part in the likelihood, best first."""
        pairs = [each for each in self.dictionary.modifiers(head) if each.modifier[-1] == particle]
        weights = [each.occurrences + 2 * each.written for each in pairs]
        scale = _DICTIONARY_SHARE / (sum(weights) + _SMOOTHING)
        ordered = sorted(zip(pairs, weights, strict=True), key=lambda each: -each[1])
        return {pair.modifier: (pair, weight * scale) for pair, weight in ordered}

    def commonness(self, modifier: str) -> float:
        """Return the modifier's share of all that the proposer offers."""
        return self._commonness.get(modifier, _LEAST_COMMON)

    def rank(self, passage: "Proposals", candidates: Sequence[Candidate]) -> Ranking:
        """Read the candidates in their places."""
        lexicon = self.dictionary.lexicon
        features = [
            encoding.features(passage.text, each, passage.pair(each), lexicon)
            for each in candidates
        ]
        ranked, states = self.model.rank(passage.reading, candidates, features)
        places = np.array([passage.places[each.offset] for each in candidates])
        shares = [(passage.likelihood(each), self.commonness(each.modifier)) for each in candidates]
        return Ranking(np.hstack([ranked, places, np.log(shares)], dtype=np.float32), states)

    def scores(self, signals: Floats, amount: Amount) -> Floats:
        """Return the chance that a reader keeps each candidate."""
        return sigmoid(blended(signals, self.model.manifest["blends"][amount]))


class Proposals:
    """What the proposer and the dictionary offer for some gaps of one passage."""

    def __init__(self, scorer: Scorer, text: str, offsets: Sequence[int]) -> None:
        self.text = text
        self.reading = scorer.model.read(text)
        places, logits = scorer.model.propose(self.reading, offsets)
        self.places: dict[int, Floats] = dict(zip(offsets, places, strict=True))
        self._logits = dict(zip(offsets, logits, strict=True))
        self._scorer = scorer
        self._probabilities: dict[int, Floats] = {}
        self._retrieved: dict[tuple[int, str], dict[str, tuple[Pair, float]]] = {}

    def retrieve(self, offset: int, heads: Sequence[str | None]) -> None:
        """Prepare a gap for the methods below, given its heads for 的 and for 地."""
        weights = np.exp(self._logits[offset] - self._logits[offset].max())
        self._probabilities[offset] = weights / weights.sum()
        for particle, head in zip(PARTICLES, heads, strict=True):
            self._retrieved[offset, particle] = self._scorer.pairs(head, particle) if head else {}

    def probabilities(self, offset: int) -> Floats:
        """Return the proposer's distribution over its modifiers."""
        return self._probabilities[offset]

    def retrieved(self, offset: int, particle: str) -> Mapping[str, tuple[Pair, float]]:
        """Return the dictionary's modifiers, best first."""
        return self._retrieved[offset, particle]

    def pair(self, candidate: Candidate) -> Pair | None:
        """Return the candidate's entry in the dictionary."""
        found = self._retrieved[candidate.offset, candidate.modifier[-1]].get(candidate.modifier)
        return found[0] if found else None

    def likelihood(self, candidate: Candidate) -> float:
        """Mix the proposer's probability with the dictionary's, so unseen words have one too."""
        offset, modifier = candidate
        number = self._scorer.numbers.get(modifier)
        own = 0.0 if number is None else float(self._probabilities[offset][number])
        _, counted = self._retrieved[offset, modifier[-1]].get(modifier, (None, 0.0))
        return (1 - _DICTIONARY_SHARE) * own + counted + _LEAST_LIKELY
