"""Propose, then rank by whether a reader would keep the insertion."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polish_cli.engines.base import Suggestion
from polish_cli.engines.builtin import encoding, genre
from polish_cli.engines.builtin.encoding import Candidate
from polish_cli.engines.builtin.model import SHIPPED, Floats, Model
from polish_cli.engines.builtin.scoring import SIGNALS, Proposals, Scorer, sigmoid
from polish_cli.modifiers import dictionary as dictionaries
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.lexicon import ADVERBIAL, PARTICLES
from polish_cli.modifiers.places import Draft, Sentence
from polish_cli.options import Amount, Options
from polish_cli.parallel import WORKERS

# Sentences are read together, each once, with a little of the text on either side.
_PASSAGE = 150
_MARGIN_BEFORE, _MARGIN_AFTER = 14, 8


class _Effort(NamedTuple):
    """Ranking costs as much as reading, so only promising gaps and candidates are ranked."""

    gaps: int  # in a sentence
    least_promise: float
    likeliest: int  # of a gap's candidates
    candidates: int


_EFFORTS = {
    Amount.LIGHT: _Effort(4, 0.4, 3, 6),
    Amount.NORMAL: _Effort(4, 0.4, 3, 6),
    Amount.RICH: _Effort(3, 0.01, 7, 10),
}
_AUTHOR_VIEW = 0.2  # the weight of "an author had one here" beside "an editor would add one"

# Each gap gets its likeliest modifiers, the dictionary's best, and some that are likely here
# though uncommon elsewhere.
_FROM_DICTIONARY = 1
_CONSIDERED = 16
_DISCOUNT = 0.7

# A few safe words would take over, so one whose share is above this must score higher to be used.
_STALE_SHARE, _STALE_APPEAL = 0.003, -0.025  # the appeal is for each e-fold of that share
_OWN_APPEAL = 0.25  # of a pair in the user's own dictionary


class BuiltinEngine:
    """The default engine. It needs no network, GPU or torch."""

    def __init__(self, folder: Path | None, dictionary: Dictionary) -> None:
        model = Model(folder or SHIPPED)
        self.dictionary = dictionary
        self.thresholds: Mapping[str, float] = model.manifest["thresholds"]
        self._scorer = Scorer(model, dictionary)
        self._is_adverbial = np.array([each[-1] == ADVERBIAL for each in model.modifiers])
        self._own_appeal = 0 if dictionary.path == dictionaries.SHIPPED else _OWN_APPEAL
        self._workers = ThreadPoolExecutor(WORKERS)

    def suggest(self, draft: Draft, options: Options) -> list[Suggestion]:
        """Score candidates for the promising gaps of every sentence."""
        passages = self._workers.map(
            lambda sentences: self._suggest(draft, sentences, options), _passages(draft)
        )
        suggestions = [suggestion for passage in passages for suggestion in passage]
        if options.amount == Amount.RICH:  # It offers something everywhere, whatever the essay.
            return suggestions
        return genre.weighed(suggestions, len(draft.essay.text))

    def _suggest(
        self, draft: Draft, sentences: Sequence[Sentence], options: Options
    ) -> list[Suggestion]:
        start, text = _text(draft, sentences)
        offsets = [offset - start for sentence in sentences for offset in sentence.gaps]
        if not offsets:
            return []
        proposals = Proposals(self._scorer, text, offsets)
        effort = _EFFORTS[options.amount]
        candidates = []
        for sentence in sentences:
            for offset in _promising(sentence, proposals, start, effort):
                heads = [sentence.head(offset, particle) for particle in PARTICLES]
                proposals.retrieve(offset - start, [head and head.text for head in heads])
                allowed = (
                    each
                    for each in self._offers(proposals, offset - start)
                    if each[:-1] not in options.avoid and draft.admits(sentence, offset, each)
                )
                candidates += self._shortlist(proposals, offset - start, list(allowed), effort)
        return self._scored(proposals, candidates, start, options.amount)

    def _offers(self, proposals: Proposals, offset: int) -> list[str]:
        probabilities = proposals.probabilities(offset)
        considered = min(_CONSIDERED, len(probabilities) - 1)
        likeliest = sorted(np.argpartition(-probabilities, considered)[:considered])
        offers = [self._scorer.model.modifiers[number] for number in likeliest]
        particle = PARTICLES[int(probabilities.sum(where=self._is_adverbial) > 0.5)]
        offers += islice(proposals.retrieved(offset, particle), _CONSIDERED // 2)
        return list(dict.fromkeys(offers))

    def _shortlist(
        self, proposals: Proposals, offset: int, offers: list[str], effort: _Effort
    ) -> list[Candidate]:
        candidates = [Candidate(offset, modifier) for modifier in offers]
        likelihood = {each: proposals.likelihood(each) for each in candidates}
        likeliest = sorted(candidates, key=lambda each: -likelihood[each])
        specific = sorted(
            candidates,
            key=lambda each: (
                -likelihood[each] / self._scorer.commonness(each.modifier) ** _DISCOUNT
            ),
        )
        retrieved = [each for each in specific if proposals.pair(each)]
        ordered = [*likeliest[: effort.likeliest], *retrieved[:_FROM_DICTIONARY], *specific]
        return list(dict.fromkeys(ordered))[: effort.candidates]

    def _scored(
        self, proposals: Proposals, candidates: Sequence[Candidate], start: int, amount: Amount
    ) -> list[Suggestion]:
        if not candidates:
            return []
        signals = self._scorer.rank(proposals, candidates).signals
        scores = self._scorer.scores(signals, amount)
        staleness = (signals[:, SIGNALS.index("commonness")] - np.log(_STALE_SHARE)).clip(min=0)
        own = np.array([bool(proposals.pair(each)) for each in candidates])
        appeals: Floats = _STALE_APPEAL * staleness + self._own_appeal * own
        return [
            Suggestion(start + each.offset, each.modifier, float(score), float(appeal))
            for each, score, appeal in zip(candidates, scores, appeals, strict=True)
        ]


def _passages(draft: Draft) -> Iterator[list[Sentence]]:
    passage: list[Sentence] = []
    for sentence in draft.sentences:
        if passage and sentence.window.end - passage[0].window.start > _PASSAGE:
            yield passage
            passage = []
        passage.append(sentence)
    if passage:
        yield passage


def _text(draft: Draft, sentences: Sequence[Sentence]) -> tuple[int, str]:
    start = max(sentences[0].window.start - _MARGIN_BEFORE, 0)
    return start, draft.essay.text[start : sentences[-1].window.end + _MARGIN_AFTER]


def _promising(sentence: Sentence, proposals: Proposals, start: int, effort: _Effort) -> list[int]:
    offsets = list(sentence.gaps)
    if not offsets:
        return []
    views = sigmoid(np.array([proposals.places[offset - start] for offset in offsets]))
    promise = views[:, encoding.EDITOR_PLACE] + _AUTHOR_VIEW * views[:, encoding.AUTHOR_PLACE]
    likely = (
        offsets[n]
        for n in np.argsort(-promise, kind="stable")
        if promise[n] >= effort.least_promise
    )
    free = (each for each in likely if any(sentence.head(each, p) for p in PARTICLES))
    return list(islice(free, effort.gaps))
