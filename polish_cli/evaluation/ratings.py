"""The statistics of the paper's Table 5: means, Fleiss' kappa and Wilcoxon's signed-rank test."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import wilcoxon
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from polish_cli.evaluation.sheets import SCALES, Key, Ratings

Table = NDArray[np.int64]  # a row for each input, and a column for each rater


def summarise(key: Key, raters: Sequence[Ratings]) -> list[dict[str, Any]]:
    """Return, for each system and aspect, the mean, kappa, and p against every other system."""
    tables = {
        (system, aspect): np.array([[rater[name][aspect] for rater in raters] for name in ids])
        for system, ids in key.rows.items()
        for aspect in SCALES
    }

    def figures(system: str, aspect: str) -> dict[str, Any]:
        table = tables[system, aspect]
        others = (other for other in key.rows if other != system)
        return {
            "mean": round(float(table.mean()), 4),
            "kappa": _kappa(table),
            "wilcoxon_p": {other: _p_value(table, tables[other, aspect]) for other in others},
        }

    return [
        {
            "system": system,
            "inputs": len(ids),
            "raters": len(raters),
            **{aspect: figures(system, aspect) for aspect in SCALES},
            "signature": key.signatures[system],
        }
        for system, ids in key.rows.items()
    ]


def _kappa(table: Table) -> float | None:
    """Kappa is undefined for one rater, and when only one score was ever given."""
    if table.shape[1] < 2 or table.min() == table.max():
        return None
    return round(float(fleiss_kappa(aggregate_raters(table)[0])), 4)


def _p_value(ours: Table, theirs: Table) -> float | None:
    # Sums rank as means do, and being whole numbers they tie exactly.
    differences = ours.sum(1) - theirs.sum(1)
    return float(wilcoxon(differences).pvalue) if differences.any() else None
