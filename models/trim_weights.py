"""Fit the weights of `polish trim` to labels/trim, for the shipped model.

python models/trim_weights.py CORPUS...
"""

import json
import lzma
import sys
from pathlib import Path

import numpy as np

from polish_cli.corpus.reading import read_corpus
from polish_cli.engines.builtin.scoring import sigmoid
from polish_cli.modifiers.places import Draft
from polish_cli.text.essay import Essay
from polish_cli.training.builtin.calibration import logistic
from polish_cli.trimming.finding import removables
from polish_cli.trimming.trimmer import Trimmer

LABELS = Path(__file__).parent / "labels" / "trim"


def main(corpus: list[Path]) -> None:
    """Print the weights, and the agreement that each threshold would get on the labels."""
    verdicts: dict[str, dict[int, bool]] = {}
    for path in sorted(LABELS.glob("*.jsonl.xz")):
        for row in map(json.loads, lzma.decompress(path.read_bytes()).splitlines()):
            verdicts.setdefault(row["document"], {})[row["start"]] = bool(row["delete"])
    trimmer = Trimmer()
    rows, accepted = [], []
    for document in read_corpus(corpus):
        if labelled := verdicts.get(document.name):
            essay = Essay(document.text)
            for each in (e for pile in removables(Draft(essay, trimmer.lexicon)) for e in pile):
                if (start := essay.source_offset(each.start)) in labelled:
                    rows.append(trimmer.evidence(essay, each))
                    accepted.append(labelled[start])
    names = [name for name in rows[0] if name != "bias"]
    table = np.array([[row[name] for name in names] for row in rows], np.float32)
    weights = logistic(names, table, accepted)
    print(json.dumps(weights))
    scores = sigmoid(table @ np.array([weights[n] for n in names], np.float32) + weights["bias"])
    for threshold in (0.4, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8):
        chosen = np.array(accepted)[scores >= threshold]
        print(f"{threshold}: {chosen.sum()} of {len(chosen)} deletions accepted")


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
