"""Fitting the exported model's score to labels that it was not trained on."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from polish_cli.engines.builtin.model import Floats, Model
from polish_cli.engines.builtin.scoring import SIGNALS, Proposals, Scorer, blended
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
_PLACE_EMPHASIS = {Amount.LIGHT: 0.0, Amount.NORMAL: 0.0, Amount.RICH: 0.8}

# Blind raters, who see one insertion at a time, keep less than labellers, who see six side by side.
# Scores follow the raters. This shift in log-odds was measured on essays held back from training.
_STRICTER = -0.5
_FEWEST_GRADES = 500
_COMMON_MODIFIERS = 400
_PENALTY = 1e-4


def calibrate(folder: Path, dictionary: Dictionary, held_out: Sequence[Passage]) -> None:
    """Refit the model's blend. With too few held-out grades, it keeps the one that it has."""
    graded = [passage for passage in held_out if passage.grades]
    if sum(len(passage.grades) for passage in graded) < _FEWEST_GRADES:
        return
    model = Model(folder)
    scorer = Scorer(model, dictionary)
    rows, offered = [], []
    for passage, proposals in _read(scorer, graded):
        rows.append(scorer.signals(proposals, list(passage.grades)))
        good = {each.offset for each, grade in passage.grades.items() if grade >= KEPT}
        offered += [proposals.probabilities(offset) for offset in good]
    shares = np.mean(offered, axis=0)
    common = np.argsort(-shares)[:_COMMON_MODIFIERS]
    model.manifest["commonness"] = {model.modifiers[n]: round(float(shares[n]), 5) for n in common}
    scorer = Scorer(model, dictionary)
    signals = np.vstack(rows)
    commonness = [scorer.commonness(each.modifier) for passage in graded for each in passage.grades]
    signals[:, SIGNALS.index("commonness")] = np.log(commonness)
    kept = [grade >= KEPT for passage in graded for grade in passage.grades.values()]
    fitted = logistic(SIGNALS, signals, kept)
    model.manifest["blends"] = {
        amount: _emphasised(fitted, emphasis, signals, kept)
        for amount, emphasis in _PLACE_EMPHASIS.items()
    }
    write_manifest(folder, model.manifest)


def _emphasised(
    weights: dict[str, float], emphasis: float, signals: Floats, kept: list[bool]
) -> dict[str, float]:
    """Raise the weight of the author's place, then rescale so that scores are chances again."""
    raised = {**weights, "author_place": weights["author_place"] + emphasis, "bias": 0}
    line = logistic(["scale"], blended(signals, raised)[:, None], kept)
    return {name: round(raised[name] * line["scale"], 4) for name in SIGNALS} | {
        "bias": round(line["bias"] + _STRICTER, 4)
    }


def _read(scorer: Scorer, passages: Sequence[Passage]) -> Iterator[tuple[Passage, Proposals]]:
    for passage in passages:
        offsets = sorted({each.offset for each in passage.grades})
        proposals = Proposals(scorer, passage.text, offsets)
        parse = TaggedSentence(tag(passage.text))
        for offset in offsets:
            heads = [parse.head(offset, particle) for particle in PARTICLES]
            proposals.retrieve(offset, [head and head.text for head in heads])
        yield passage, proposals


def logistic(names: Sequence[str], signals: Floats, kept: list[bool]) -> dict[str, float]:
    """Fit a logistic regression; return the weight of each named column, and "bias"."""
    inputs, targets = torch.tensor(signals), torch.tensor(kept).float()
    line = torch.nn.Linear(len(names), 1)
    optimiser = torch.optim.LBFGS(line.parameters(), max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        error = torch.nn.functional.binary_cross_entropy_with_logits(line(inputs)[:, 0], targets)
        total = error + _PENALTY * line.weight.square().sum()
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    values = [*line.weight[0].tolist(), line.bias.item()]
    return {name: round(value, 4) for name, value in zip((*names, "bias"), values, strict=True)}
