"""`polish train --engine builtin`: from a dataset and labels to a model folder."""

import math
import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import torch

from polish_cli.corpus import examples
from polish_cli.engines.builtin import MANIFEST, model
from polish_cli.engines.devices import torch_device
from polish_cli.errors import PolishError
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.options import Device
from polish_cli.text.splitter import LONGEST_SENTENCE
from polish_cli.training.builtin import calibration, export
from polish_cli.training.builtin.batches import (
    CONTRASTED,
    ROW_LENGTH,
    UNSEEN_COUNT,
    Batcher,
    from_example,
)
from polish_cli.training.builtin.fitting import Progress, fit
from polish_cli.training.builtin.labels import Passage, read_labels
from polish_cli.training.builtin.network import Network

CHECKPOINT = "checkpoint.pt"
_ROWS = 6
# Costs are estimates, so a little more is drawn than the steps should need.
_SPARE = 1.04
_CANDIDATE_TOKENS, _CONTRASTS = 3.6, 2.8  # averages: a candidate's length, and a place's contrasts
_SHUFFLE = 4  # a sentence this many times poorer in modifiers can still be drawn first


@dataclass(frozen=True)
class Settings:
    """One training run. `base` is a model folder, a BERT to start afresh from, or None for ours."""

    dataset: Path
    output: Path
    base: str | None = None
    labels: tuple[Path, ...] = ()
    corpus: tuple[Path, ...] = ()
    dictionary: Path | None = None
    steps: int | None = None
    label_passes: float = 1
    learning_rate: float = 1e-4
    seed: int = 0
    device: Device = Device.AUTO


def train(settings: Settings, progress: Progress) -> None:
    """Train, export and calibrate. Run again after a kill, it resumes."""
    device = torch_device(settings.device)
    torch.manual_seed(settings.seed)
    draw = random.Random(settings.seed)
    authored = [
        from_example(example, draw)
        for example in examples.read_split(settings.dataset, examples.TRAIN)
        if len(example.S) <= LONGEST_SENTENCE
    ]
    if not authored:
        raise PolishError(f"{settings.dataset}: the training split is empty")
    dictionary = Dictionary(settings.dictionary or settings.dataset / examples.DICTIONARY)
    labelled = read_labels(settings.labels, settings.corpus)
    learnt = [passage for passage in labelled if not passage.held_out]
    counts = Counter(each.modifier for passage in (*authored, *learnt) for each in passage.written)
    base = Path(settings.base or model.SHIPPED)
    if (base / MANIFEST).exists() or settings.base is None:
        network, manifest = export.load(base), model.read_manifest(base)
    else:
        network, manifest = (
            _fresh_network(settings.base, authored, dictionary, counts),
            calibration.UNFITTED,
        )
    settings.output.mkdir(parents=True, exist_ok=True)
    steps = settings.steps or math.ceil(sum(map(_cost, (*authored, *learnt))) / _ROWS / ROW_LENGTH)
    passages = _mixture(authored, learnt, settings.label_passes, steps * _ROWS * ROW_LENGTH, draw)
    batcher = Batcher(network.alphabet, network.vocabulary, dictionary, counts)
    network = fit(
        network,
        batcher.batches(passages, _ROWS, settings.seed),
        steps=steps,
        rate=settings.learning_rate,
        device=device,
        checkpoint=settings.output / CHECKPOINT,
        run=repr(settings),
        progress=progress,
    )
    export.export(network, settings.output, manifest)
    calibration.calibrate(settings.output, dictionary, [each for each in labelled if each.held_out])
    (settings.output / CHECKPOINT).unlink(missing_ok=True)


def _fresh_network(
    bert: str, passages: list[Passage], dictionary: Dictionary, counts: Counter[str]
) -> Network:
    from polish_cli.training.builtin.pretrained import from_bert  # Transformers is slow to import.

    vocabulary = [
        word + particle
        for word, entry in dictionary.lexicon.items()
        for particle in entry.particles
    ]
    letters = Counter(character for passage in passages for character in passage.text)
    needed = [*"".join(vocabulary), *"\"'.-", *(each for each, _ in letters.most_common())]
    network = from_bert(bert, needed, vocabulary)
    prior = torch.tensor([counts[modifier] + UNSEEN_COUNT for modifier in vocabulary])
    with torch.no_grad():
        network.proposer.modifiers.bias.copy_((prior / prior.sum()).log())
    return network


def _cost(passage: Passage) -> int:
    """Estimate the tokens that a passage takes, candidates and padding included."""
    contrasts = len({each.offset for each in passage.written if each not in passage.grades})
    candidates = len(passage.grades) + contrasts * _CONTRASTS * CONTRASTED
    return min(round(len(passage.text) + 3 + _CANDIDATE_TOKENS * candidates), ROW_LENGTH)


def _mixture(
    authored: list[Passage],
    labelled: list[Passage],
    passes: float,
    tokens: int,
    draw: random.Random,
) -> list[Passage]:
    """Fill the budget with labels first, then with the authors' sentences richest in modifiers."""
    whole, part = divmod(passes, 1)
    chosen = labelled * int(whole) + draw.sample(labelled, round(part * len(labelled)))
    room = _SPARE * tokens - sum(map(_cost, chosen))
    while room > 0:
        for passage in sorted(
            authored, key=lambda p: draw.uniform(1, _SHUFFLE) * _cost(p) / max(len(p.written), 1)
        ):
            chosen.append(passage)
            room -= _cost(passage)
            if room <= 0:
                break
    draw.shuffle(chosen)
    return chosen
