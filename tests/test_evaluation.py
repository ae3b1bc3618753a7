"""`polish eval`: automatic scores."""

import json

import pytest
from conftest import assert_refused, run
from hypothesis import given
from hypothesis import strategies as st
from paper_kit import PLAIN, WRITTEN, call, copy_of, dataset, learnt, succeeds

from polish_cli.evaluation.sari import sari, tokens

SOURCE = "About 95 species are currently accepted ."
REFERENCES = [
    "About 95 species are currently known .",
    "About 95 species are now accepted .",
    "95 species are now accepted .",
]


def outputs_file(tmp_path, *rows):
    keys = ("source", "output", "references")
    lines = (json.dumps(dict(zip(keys, row, strict=False)), ensure_ascii=False) for row in rows)
    (tmp_path / "rows.jsonl").write_text("\r\n".join(lines) + "\r\n\r\n", "utf-8-sig")
    return tmp_path / "rows.jsonl"


def reports(*arguments):
    return [json.loads(line) for line in succeeds("eval", *arguments, "--json").out.splitlines()]


def test_sari_agrees_with_its_own_script_on_the_command_line(tmp_path):
    path = outputs_file(tmp_path, (SOURCE, "About 95 you now get in .", REFERENCES))
    assert round(json.loads(run("eval", "--outputs", path, "--json").out)["sari"], 2) == 26.83
    assert "26.83" in succeeds("eval", "--outputs", path).out


@pytest.mark.parametrize(
    ("output", "score"),
    [
        ("About 95 species are now agreed .", 58.90),
        ("About 95 species are currently agreed .", 50.72),
    ],
)
def test_sari_of_the_scripts_other_examples(output, score):
    assert round(sari(SOURCE, output, REFERENCES).score, 2) == score


def test_chinese_is_scored_by_characters_and_other_text_by_words():
    assert tokens("我有 2 个iPad，don’t。") == ["我", "有", "2", "个", "ipad", "，", "don’t", "。"]


@given(st.lists(st.text("花开了 ab", max_size=9), min_size=3, max_size=5))
def test_sari_stays_in_range_and_a_copy_earns_only_keep(texts):
    source, output, *references = texts
    assert all(0 <= part <= 100 for part in sari(source, output, references))
    copied = sari(source, source, references)
    assert copied.add == copied.delete == 0


def test_every_measure_on_rows_worked_out_by_hand(tmp_path):
    path = outputs_file(
        tmp_path,
        ("看见花朵", "看见鲜艳的花朵", ["看见鲜艳的花朵"]),
        ("看见美景", "静静地看见鲜艳的美景", ["看见美丽的美景"]),
        ("小鸟唱歌", "小鸟唱歌", ["小鸟欢快地唱歌"]),
        ("溪水流过", "溪水缓缓地流过", ["溪水缓缓流过"]),
    )
    [report] = reports("--outputs", path)
    expected = {
        "examples": 4,
        "copy_ratio": 25,
        "added_modifiers": 1,
        "length_ratio": (7 + 10 + 4 + 7) / 16,
        "new_words": 100 * (3 / 7 + 6 / 10 + 0 + 3 / 7) / 4,
        "place_accuracy": 75,
        "word_accuracy": 50,
        "place_precision": 75,
        "distinct_modifiers": 75,
        "top_ten_share": 100,
    }
    assert {key: report[key] for key in expected} == pytest.approx(expected, abs=1e-3)
    assert report["margins"]["copy_ratio"] == pytest.approx(49, abs=0.01)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rows"),
        ('\n{"source": "a', "line 2"),
        ('["source", "output"]', '"source"'),
        ('{"source": "a"}', '"output"'),
        ('{"source": "a", "output": "a", "references": [1]}', '"references"'),
        ('{"source":"a","output":"a","references":["a"]}\n{"source":"a","output":"a"}', "line 2"),
        (json.dumps({"source": "a" * 5001, "output": ""}), "longer than"),
    ],
    ids=range(7),
)
def test_a_malformed_row_is_named(tmp_path, text, cause):
    (tmp_path / "rows.jsonl").write_text(text)
    assert_refused(call("eval", "--outputs", tmp_path / "rows.jsonl"), "rows.jsonl", cause)


def test_systems_are_compared_on_both_test_sets(tmp_path):
    systems = "--engine", "builtin", "--engine", "retrieve", "--model", learnt()
    builtin, retrieve, model = reports(dataset(), *systems, "--raw", "--save", tmp_path)
    assert (builtin["system"], retrieve["system"]) == ("builtin", "retrieve")
    assert builtin["test-real"]["added_modifiers"] > 0 and "sari" not in builtin["test-real"]
    assert model["test-auto"]["word_accuracy"] == model["test-auto"]["sari_add"] == 100
    assert model["test-real"]["added_modifiers"] == 9 / 8
    assert "variant:full" in model["signature"] and "selection:raw" in model["signature"]
    saved = tmp_path / "3-learnt.test-auto.jsonl"
    assert [json.loads(line)["output"] for line in saved.read_bytes().splitlines()] == WRITTEN
    assert model["test-auto"].items() <= reports("--outputs", saved)[0].items()


def test_selection_applies_unless_raw_and_edits_only_s(tmp_path):
    [model] = reports(dataset(), "--model", learnt(), "--save", tmp_path)
    rows = map(json.loads, (tmp_path / "1-learnt.test-real.jsonl").read_bytes().splitlines())
    expected = [each.replace("缓缓", "缓缓地") for each in WRITTEN]
    assert {row["source"]: row["output"] for row in rows} == dict(zip(PLAIN, expected, strict=True))
    assert "selection:normal" in model["signature"]


def test_the_table_names_every_system_whatever_the_default_model(monkeypatch):
    monkeypatch.setenv("POLISH_MODEL", "/no/such/model")
    table = succeeds("eval", dataset(), "--limit", 3).out
    assert table.splitlines()[0].split() == ["Test-Auto", "builtin", "retrieve"]
    assert all(each in table for each in ("Test-Real", "Copy ratio", "SARI", "examples:3+3"))
    assert table == succeeds("eval", dataset(), "--limit", 3).out


def test_a_malformed_dataset_line_is_named(tmp_path):
    data = copy_of(dataset(), tmp_path)
    (data / "test-real.jsonl").write_text("{")
    assert_refused(call("eval", data), "test-real.jsonl, line 1")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "name one of"),
        (["data", "--outputs", "x"], "name one of"),
        (["--outputs", "x", "--raw"], "--raw"),
        (["--ratings", "x"], "--key"),
        (["data", "--raw", "--amount", "rich"], "--amount"),
        (["data", "--model", "nowhere"], "nowhere"),
        (["nothing"], "not a dataset"),
    ],
)
def test_flags_that_do_not_fit_are_refused(flags, cause):
    assert_refused(call("eval", *flags), cause)
