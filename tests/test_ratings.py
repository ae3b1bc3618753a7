"""`polish eval`: blind sheets, and the statistics of their ratings."""

import csv
import json

import pytest
from conftest import assert_refused
from paper_kit import call, dataset, succeeds

from polish_cli.corpus.examples import Example
from polish_cli.evaluation.sheets import write_sheet


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def save(path, rows, encoding="utf-8", delimiter=","):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


@pytest.fixture
def sheet(tmp_path):
    inputs = [Example("", "=1+1", f"花开了{n}", "鸟儿在树上唱歌。", None) for n in range(8)]
    outputs = {"good": [f"好{n}" for n in range(8)], "bad": [f"坏{n}" for n in range(8)]}
    write_sheet(tmp_path / "sheet.csv", inputs, outputs, {"good": "g", "bad": "b"})
    return tmp_path / "sheet.csv"


def rated(sheet, lenient=False):
    """Good outputs earn 2, 2, 4. Bad ones 2, 0, 1; but the last four 2, 1, 1, or six if lenient."""
    headings, *rows = rows_of(sheet)
    for row in rows:
        doubtful = int(row[4][1]) >= (2 if lenient else 4)
        row[5:] = [2, 2, 4] if row[4][0] == "好" else [2, int(doubtful), 1]
    return [headings, *rows]


def summary(sheet, *paths, flags=()):
    named = [each for path in paths for each in ("--ratings", path)]
    return call("eval", "--key", sheet.with_suffix(".key.json"), *named, *flags)


def test_a_sheet_is_blind_and_is_never_overwritten(tmp_path):
    command = "eval", dataset(), "--raw", "--limit", 5, "--sheet", tmp_path / "sheet.csv"
    succeeds(*command)
    text = (tmp_path / "sheet.csv").read_text("utf-8")
    assert text.startswith("\ufeffid,") and "builtin" not in text and "retrieve" not in text
    _, *rows = rows_of(tmp_path / "sheet.csv")
    key = json.loads((tmp_path / "sheet.key.json").read_bytes())["rows"]
    assert {*key["builtin"], *key["retrieve"]} == {row[0] for row in rows}
    assert len({row[2] for row in rows}) == 5 and len({row[4] for row in rows}) == len(rows)
    assert_refused(call(*command), "exists")


def test_systems_are_shuffled_and_text_stays_text(sheet):
    _, *rows = rows_of(sheet)
    assert {row[4][0] for row in rows[::2]} == {"好", "坏"}
    assert {row[1] for row in rows} == {"'=1+1"}


def test_means_kappa_and_wilcoxon_from_sheets_as_spreadsheets_save_them(sheet, tmp_path):
    headings, *rows = rated(sheet, lenient=True)
    first = save(tmp_path / "a.csv", rated(sheet), "utf-8-sig")
    second = save(tmp_path / "b.csv", [headings, *rows[::-1], [""] * 8], "gb18030", ";")
    good, bad = map(json.loads, summary(sheet, first, second, flags=["--json"]).out.splitlines())
    assert (good["engagingness"]["mean"], bad["correctness"]["mean"]) == (4, 10 / 16)
    chance = (10 / 16) ** 2 + (6 / 16) ** 2
    assert bad["correctness"]["kappa"] == pytest.approx((6 / 8 - chance) / (1 - chance), abs=1e-4)
    assert good["engagingness"]["wilcoxon_p"]["bad"] == pytest.approx(2 / 2**8)
    assert good["fluency"] == {"mean": 2, "kappa": None, "wilcoxon_p": {"bad": None}}
    table = summary(sheet, first, second).out
    assert "0.62 (0.47)" in table and "good against bad" in table
    assert_refused(summary(sheet, first, first), "twice")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda rows: rows[1].__setitem__(5, ""), "fluency is blank"),
        (lambda rows: rows[1].__setitem__(7, 0), "from 1 to 5"),
        (lambda rows: rows[1].__setitem__(6, 1.5), "whole number"),
        (lambda rows: rows[1].__setitem__(0, "r000000-1"), "not in the key"),
        (lambda rows: rows.append(rows[1]), "twice"),
        (lambda rows: rows.pop(), "missing"),
        (lambda rows: rows[0].pop(), "engagingness column"),
        (lambda rows: rows.clear(), "not a CSV"),
    ],
)
def test_a_sheet_that_is_not_fully_rated_is_refused(sheet, tmp_path, damage, cause):
    rows = rated(sheet)
    damage(rows)
    assert_refused(summary(sheet, save(tmp_path / "a.csv", rows)), "a.csv", cause)
