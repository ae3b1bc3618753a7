"""The automatic scores. All run from 0 to 100, but for added modifiers and the length ratio."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import NormalDist, fmean, stdev
from typing import Any

from polish_cli import __version__
from polish_cli.evaluation.rows import Row
from polish_cli.evaluation.sari import sari, tokens
from polish_cli.modifiers.lexicon import PARTICLES

_COMMONEST = 10
_CONFIDENCE = NormalDist().inv_cdf(0.975)

Scores = dict[str, Any]


def measure(rows: Sequence[Row]) -> Scores:
    """Return every score that the rows allow; `margins` holds half of each 95% interval."""
    samples = _changes(rows) | (_agreement(rows) if rows[0].references else {})
    words = Counter(_word(text) for row in rows for text in row.added.values())
    commonest = sum(count for _, count in words.most_common(_COMMONEST))
    return {
        "examples": len(rows),
        **{name: round(fmean(values), 4) if values else None for name, values in samples.items()},
        "distinct_modifiers": round(100 * len(words) / words.total(), 4) if words else None,
        "top_ten_share": round(100 * commonest / words.total(), 4) if words else None,
        "margins": {
            name: round(_CONFIDENCE * stdev(values) / len(values) ** 0.5, 4)
            for name, values in samples.items()
            if len(values) > 1
        },
    }


def signature(settings: Mapping[str, object]) -> str:
    """Return the settings behind a score as one string. Equal strings mean comparable runs."""
    parts = {**settings, "tokens": "characters+words", "version": __version__}
    return "|".join(f"{name}:{value}" for name, value in parts.items())


def _word(modifier: str) -> str:
    return modifier[:-1] if modifier[-1] in PARTICLES else modifier


def _changes(rows: Sequence[Row]) -> dict[str, list[float]]:
    """The paper's section 5.3, and the usual statistics of text editing."""
    return {
        "copy_ratio": [100 * (row.output == row.source) for row in rows],
        "added_modifiers": [len(row.added) for row in rows],
        "length_ratio": [len(row.output) / max(len(row.source), 1) for row in rows],
        "new_words": [_new_words(row) for row in rows],
    }


def _new_words(row: Row) -> float:
    old, new = set(tokens(row.source)), tokens(row.output)
    return 100 * sum(token not in old for token in new) / max(len(new), 1)


def _agreement(rows: Sequence[Row]) -> dict[str, list[float]]:
    saris = [sari(row.source, row.output, row.references) for row in rows]
    wanted = [(row, *each) for row in rows for one in row.wanted for each in one.items()]
    return {
        "sari": [each.score for each in saris],
        "sari_add": [each.add for each in saris],
        "sari_keep": [each.keep for each in saris],
        "sari_delete": [each.delete for each in saris],
        "place_accuracy": [100 * (place in row.added) for row, place, _ in wanted],
        "word_accuracy": [
            100 * (place in row.added and _word(row.added[place]) == _word(text))
            for row, place, text in wanted
        ],
        "place_precision": [
            100 * any(place in one for one in row.wanted) for row in rows for place in row.added
        ],
    }
