"""Build the shipped dictionary: a dataset's training counts, plus the model-written pairs.

python dictionary/build.py DATASET
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from polish_cli.corpus.examples import DICTIONARY
from polish_cli.corpus.index import writing_dictionary
from polish_cli.modifiers.dictionary import SHIPPED
from polish_cli.modifiers.lexicon import read_lexicon

HERE = Path(__file__).parent


def written_pairs() -> Iterator[tuple[str, str]]:
    """Yield (head, modifier) from written-pairs.tsv."""
    for line in (HERE / "written-pairs.tsv").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            head, *modifiers = line.split()
            yield from ((head, modifier) for modifier in modifiers)


if __name__ == "__main__":
    counts = Path(sys.argv[1]) / DICTIONARY
    with writing_dictionary(SHIPPED, read_lexicon(HERE / "lexicon.tsv"), counts) as writer:
        writer.add_written(written_pairs())
    print(f"{SHIPPED}: {writer.report.pairs} pairs")
