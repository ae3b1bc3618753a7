"""Draw curve.png from the model card's table by genre: python docs/images/curve.py

Needs matplotlib.
"""

import re
from pathlib import Path

from matplotlib import pyplot
from matplotlib.ticker import PercentFormatter

HERE = Path(__file__).parent
CARD = (HERE.parent.parent / "models/README.md").read_text("utf-8")
ROW = re.compile(r"\| `(\w+)` \| (all|descriptive) \| ([\d.]+) \| (\d+) \| (\d+)% \|")

figure, axes = pyplot.subplots(figsize=(6.4, 3.8), layout="constrained")
for genre, marker in (("all", "o"), ("descriptive", "s")):
    rows = [row for row in ROW.findall(CARD) if row[1] == genre]
    rates, sizes, kept = ([float(row[column]) for row in rows] for column in (2, 3, 4))
    errors = [1.96 * (p * (100 - p) / n) ** 0.5 for p, n in zip(kept, sizes, strict=True)]
    axes.errorbar(rates, kept, errors, marker=marker, capsize=3, label=f"{genre} essays")
    if genre == "all":
        for row, point in zip(rows, zip(rates, kept, strict=True), strict=True):
            axes.annotate(row[0], point, (8, 4), textcoords="offset points")
axes.set(xlabel="Insertions per sentence", ylabel="Kept, with 95% interval", ylim=(40, 101))
axes.yaxis.set_major_formatter(PercentFormatter(decimals=0))
axes.spines[["top", "right"]].set_visible(False)
axes.legend(frameon=False)
figure.savefig(HERE / "curve.png", dpi=130)
