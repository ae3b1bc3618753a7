"""Fitting the exported model's score to labels that it was not trained on."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from polish_cli.engines.builtin.model import Floats, Model
from polish_cli.engines.builtin.scoring import SIGNALS, Proposals, Scorer
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.lexicon import PARTICLES
from polish_cli.modifiers.parsing import TaggedSentence
from polish_cli.options import Amount
from polish_cli.text.words import tag
from polish_cli.training.builtin.export import write_manifest
from polish_cli.training.builtin.labels import KEPT, Passage

# What a model gets when it has no base to take them from.
UNFITTED: dict[str, Any] = {
    "thresholds": {Amount.LIGHT: 0.9, Amount.NORMAL: 0.75, Amount.RICH: 0.2},
    "blends": {amount: {"authored": 0.5, "author_place": 0.5, "bias": 1.0} for amount in Amount},
    "commonness": {},
}
# A reader who asks for `rich` chooses the word, and most needs to be shown where one is missing.
# So there the proposer's view of the place gets this much more weight than the labels give it.
_PLACE_EMPHASIS = {Amount.LIGHT: 0.0, Amount.NORMAL: 0.0, Amount.RICH: 0.2}

# Blind raters, who see one insertion at a time, often call empty what labellers keep when they see
# six side by side. These signals tell which, so ratings refit their weights.
_RATERS_HEED = ("vivid", "editor_place")
_FEWEST_GRADES = 500
_COMMON_MODIFIERS = 400
_PENALTY = 1e-4


def calibrate(folder: Path, dictionary: Dictionary, held_out: Sequence[Passage]) -> None:
    """Refit the model's blend. With too few held-out grades, it keeps the one that it has."""
    graded = [passage for passage in held_out if passage.grades and not passage.rated]
    if len(kept := _kept(graded)) < _FEWEST_GRADES:
        return
    model = Model(folder)
    signals, model.manifest["commonness"] = _survey(Scorer(model, dictionary), graded)
    scorer = Scorer(model, dictionary)
    commonness = [scorer.commonness(each.modifier) for passage in graded for each in passage.grades]
    signals[:, SIGNALS.index("commonness")] = np.log(commonness)
    weights, _ = logistic(signals, kept)
    rated = [passage for passage in held_out if passage.grades and passage.rated]
    if len(verdicts := _kept(rated)) >= _FEWEST_GRADES:
        rankings = (scorer.rank(read, list(each.grades)) for each, read in _read(scorer, rated))
        signals, kept = np.vstack([each.signals for each in rankings]), verdicts
        heeded = np.eye(len(SIGNALS), dtype=np.float32)[list(map(SIGNALS.index, _RATERS_HEED))]
        parts = np.vstack([weights, heeded])
        weights = logistic(signals @ parts.T, kept)[0] @ parts
    model.manifest["blends"] = {
        amount: _blend(weights, emphasis, signals, kept)
        for amount, emphasis in _PLACE_EMPHASIS.items()
    }
    write_manifest(folder, model.manifest)


def _kept(passages: Sequence[Passage]) -> Floats:
    return np.array([g >= KEPT for each in passages for g in each.grades.values()], np.float32)


def _survey(scorer: Scorer, passages: Sequence[Passage]) -> tuple[Floats, dict[str, float]]:
    """Return every graded candidate's signals, and the shares of the modifiers offered most."""
    rows, offered = [], []
    for passage, proposals in _read(scorer, passages):
        rows.append(scorer.rank(proposals, list(passage.grades)).signals)
        good = {each.offset for each, grade in passage.grades.items() if grade >= KEPT}
        offered += [proposals.probabilities(offset) for offset in good]
    shares = np.mean(offered, axis=0)
    common = np.argsort(-shares)[:_COMMON_MODIFIERS]
    return np.vstack(rows), {scorer.model.modifiers[n]: round(float(shares[n]), 5) for n in common}


def _blend(weights: Floats, emphasis: float, signals: Floats, kept: Floats) -> dict[str, float]:
    """Raise the weight of the author's place, then rescale so that scores are chances again."""
    raised = weights.copy()
    raised[SIGNALS.index("author_place")] += emphasis
    (scale,), bias = logistic(signals @ raised[:, None], kept)
    values = [*(raised * scale).tolist(), bias]
    return {name: round(each, 4) for name, each in zip((*SIGNALS, "bias"), values, strict=True)}


def _read(scorer: Scorer, passages: Sequence[Passage]) -> Iterator[tuple[Passage, Proposals]]:
    for passage in passages:
        offsets = sorted({each.offset for each in passage.grades})
        proposals = Proposals(scorer, passage.text, offsets)
        parse = TaggedSentence(tag(passage.text))
        for offset in offsets:
            heads = [parse.head(offset, particle) for particle in PARTICLES]
            proposals.retrieve(offset, [head and head.text for head in heads])
        yield passage, proposals


def logistic(signals: Floats, chances: Floats) -> tuple[Floats, float]:
    """Fit a logistic regression; return each column's weight, and the bias."""
    inputs, targets = torch.tensor(signals), torch.tensor(chances)
    line = torch.nn.Linear(signals.shape[1], 1)
    optimiser = torch.optim.LBFGS(line.parameters(), max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        error = torch.nn.functional.binary_cross_entropy_with_logits(line(inputs)[:, 0], targets)
        total = error + _PENALTY * line.weight.square().sum()
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return line.weight[0].detach().numpy(), line.bias.item()
