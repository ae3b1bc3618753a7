"""The tables of `polish eval`."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from polish_cli.cli.terminal import emit, print_table
from polish_cli.text.escaping import harmless

Report = Mapping[str, Any]

_MEASURES = {
    "examples": ("Examples", "{:,}"),
    "copy_ratio": ("Copy ratio", "{:.1f}%"),
    "added_modifiers": ("Added modifiers", "{:.2f}"),
    "length_ratio": ("Length ratio", "{:.3f}"),
    "new_words": ("New words", "{:.1f}%"),
    "sari": ("SARI", "{:.2f}"),
    "sari_add": ("  add", "{:.2f}"),
    "sari_keep": ("  keep", "{:.2f}"),
    "sari_delete": ("  delete", "{:.2f}"),
    "place_accuracy": ("Place accuracy", "{:.1f}%"),
    "word_accuracy": ("Word accuracy", "{:.1f}%"),
    "place_precision": ("Place precision", "{:.1f}%"),
    "distinct_modifiers": ("Distinct modifiers", "{:.1f}%"),
    "top_ten_share": ("Top ten's share", "{:.1f}%"),
}
_WITH_MARGIN = ("sari", "place_accuracy")


def _figure(value: float | None, pattern: str) -> str:
    return "n/a" if value is None else pattern.format(value)


def _cell(scores: Report, key: str) -> str:
    figure = _figure(scores.get(key), _MEASURES[key][1])
    has_margin = key in _WITH_MARGIN and key in scores["margins"]
    return f"{figure} ±{scores['margins'][key]:.1f}" if has_margin else figure


def print_scores(title: str, systems: Mapping[str, Report]) -> None:
    """Print the automatic scores of one test set."""
    rows = (
        [label, *(_cell(scores, key) for scores in systems.values())]
        for key, (label, _) in _MEASURES.items()
        if any(key in scores for scores in systems.values())
    )
    print_table([title, *systems], rows)
    emit("\n")


def print_ratings(reports: Sequence[Report], aspects: Sequence[str]) -> None:
    """Print the paper's Table 5, then the test of each pair of systems."""

    def rated(figures: Report) -> str:
        return f"{figures['mean']:.2f} ({_figure(figures['kappa'], '{:.2f}')})"

    def tested(ours: Report, other: str) -> list[str]:
        values = (_figure(ours[each]["wilcoxon_p"][other], "{:.3g}") for each in aspects)
        return [f"{ours['system']} against {other}", *values]

    titles = [aspect.title() for aspect in aspects]
    rows = ([each["system"], *(rated(each[aspect]) for aspect in aspects)] for each in reports)
    print_table(["Mean (Fleiss' kappa)", *titles], rows)
    emit("\n")
    if pairs := [tested(ours, other["system"]) for ours, other in combinations(reports, 2)]:
        print_table(["Wilcoxon p, two-sided", *titles], pairs)
        emit("\n")


def print_signatures(reports: Sequence[Report]) -> None:
    """Print the settings behind each system's scores."""
    for each in reports:
        emit(harmless(f"{each['system']}: {each['signature']}") + "\n")
