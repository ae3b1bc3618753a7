"""Fit the weights of `polish trim` to labels/trim, for the shipped model, and save them.

python models/trim_weights.py CORPUS...
"""

import json
import lzma
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from polish_cli.corpus.reading import read_corpus
from polish_cli.engines.builtin.model import Floats
from polish_cli.engines.builtin.scoring import sigmoid
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.places import Draft
from polish_cli.parallel import in_order
from polish_cli.text.essay import Essay
from polish_cli.training.builtin.calibration import logistic
from polish_cli.trimming.finding import Removable, removables
from polish_cli.trimming.judging import WEIGHTS, Witness

LABELS = Path(__file__).parent / "labels" / "trim"
FOLDS = 5
# The state has hundreds of columns; shrinking them makes the penalty on their weights bite.
STATE_SCALE = 0.035


def _labelled(corpus: list[Path]) -> Iterator[tuple[str, Removable, bool]]:
    verdicts: dict[str, dict[int, bool]] = {}
    for path in sorted(LABELS.glob("*.jsonl.xz")):
        for row in map(json.loads, lzma.decompress(path.read_bytes()).splitlines()):
            verdicts.setdefault(row["document"], {})[row["start"]] = bool(row["delete"])
    lexicon = Dictionary().lexicon
    for document in read_corpus(corpus):
        if labelled := verdicts.get(document.name):
            essay = Essay(document.text)
            for each in (e for pile in removables(Draft(essay, lexicon)) for e in pile):
                if (start := essay.source_offset(each.start)) in labelled:
                    yield essay.text, each, labelled[start]


def _fit(table: Floats, scale: Floats, accepted: Floats) -> tuple[Floats, float]:
    centre = table.mean(0)
    weights, bias = logistic((table - centre) * scale, accepted)
    return weights * scale, float(bias - centre @ (weights * scale))


def main(corpus: list[Path]) -> None:
    """Save the weights, and print each threshold's agreement on essays left out of the fit."""
    cases = list(_labelled(corpus))
    witness = Witness()
    named, states = zip(*in_order(lambda case: witness.evidence(*case[:2]), cases), strict=True)
    table = np.hstack([[list(row.values()) for row in named], states], dtype=np.float32)
    names = list(named[0])
    scale = np.hstack([np.ones(len(names)), STATE_SCALE / np.std(states, axis=0)], dtype=np.float32)
    accepted = np.array([verdict for *_, verdict in cases], np.float32)
    folds = np.array([zlib.crc32(text.encode()) % FOLDS for text, *_ in cases])
    scores = np.zeros(len(cases))
    for fold in range(FOLDS):
        weights, bias = _fit(table[folds != fold], scale, accepted[folds != fold])
        scores[folds == fold] = sigmoid(table[folds == fold] @ weights + bias)
    for threshold in (0.5, 0.6, 0.65, 0.7, 0.75, 0.8):
        chosen = accepted[scores >= threshold]
        print(f"{threshold}: {chosen.mean():.0%} of {len(chosen)} deletions accepted")
    weights, bias = _fit(table, scale, accepted)
    rounded = [round(each, 5) for each in weights.tolist()]
    saved = dict(zip(names, rounded, strict=False)) | {"bias": round(bias, 5)}
    WEIGHTS.write_text(json.dumps({**saved, "state": rounded[len(names) :]}) + "\n", "utf-8")


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
