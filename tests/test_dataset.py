"""`polish dataset`, and training the built-in engine on its output."""

import json
import shutil
from itertools import combinations, product

import pytest
from conftest import assert_refused, run

from polish_cli import Amount, Polisher
from polish_cli.corpus.examples import SPLITS, read_split
from polish_cli.engines.builtin.encoding import Candidate
from polish_cli.engines.builtin.model import SHIPPED, Model
from polish_cli.engines.builtin.scoring import Proposals, Scorer
from polish_cli.modifiers.dictionary import Dictionary

COPIED = "温暖的阳光照着我们大家。"
THINGS = ["鲜艳的花瓣", "碧绿的荷叶", "洁白的雪花", "金黄的落叶", "晶莹的露珠"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dataset")
    with (folder / "corpus.jsonl").open("w", encoding="utf-8") as corpus:
        for number, (day, thing) in enumerate(product(range(60), THINGS)):
            text = f"这是第{number}篇日记。第{day}天，{thing}悄悄地落在窗前。{COPIED}"
            corpus.write(json.dumps({"id": f"d{number}", "text": text}) + "\n")
    done = run("dataset", folder / "corpus.jsonl", "-o", folder / "data")
    assert done.returncode == 0, done.err
    return folder / "data", done.out


def test_deleted_modifiers_restore_the_target(built):
    examples = list(read_split(built[0], "train"))
    assert len(examples) > 200
    for example in examples:
        text = example.S
        for each in reversed(example.modifiers):
            text = text[: each.offset] + each.text + text[each.offset :]
        assert text == example.T != example.S
    assert all(example.T is None for example in read_split(built[0], "test-real"))


def test_no_document_or_sentence_is_on_two_sides(built):
    sides = [
        {
            part
            for each in read_split(built[0], split)
            for part in (each.document, each.M, each.S, each.N, each.T)
            if part
        }
        for split in SPLITS
    ]
    assert all(sides)
    assert not any(one & other for one, other in combinations(sides, 2))


def test_the_dictionary_counts_the_training_split_alone(built):
    in_training = sum("悄悄地" in example.T for example in read_split(built[0], "train"))
    pairs = Dictionary(built[0] / "dictionary.db").heads("悄悄地")
    assert sum(pair.occurrences for pair in pairs) == in_training < 300


def test_the_table_gives_each_splits_size(built):
    row = next(line for line in built[1].splitlines() if "# Examples" in line)
    assert row.split()[2:] == [str(len(list(read_split(built[0], split)))) for split in SPLITS]


def test_a_corpus_without_modifiers_is_refused(tmp_path):
    assert_refused(run("dataset", "-o", tmp_path / "data", stdin="今天星期三。"), "no sentence")


def test_training_warm_starts_from_the_shipped_model(built, tmp_path, polisher, essay):
    labels = tmp_path / "labels.jsonl"
    row = {
        "text": "花开了。",
        "written": [[0, "鲜艳的"]],
        "graded": [[0, "鲜艳的", 2], [0, "寒冷的", 0]],
    }
    labels.write_text(json.dumps(row), "utf-8")
    flags = ["--engine", "builtin", "--labels", labels, "--max-steps", 2, "--learning-rate", 1e-6]
    done = run("train", built[0], *flags, "-o", tmp_path / "model")
    assert done.returncode == 0, done.err
    assert (tmp_path / "model/ranker.onnx").read_bytes() != (SHIPPED / "ranker.onnx").read_bytes()
    before, after = (
        {edit.offset for edit in each.polish(essay, amount="rich").edits}
        for each in (polisher, Polisher(model=tmp_path / "model"))
    )
    assert len(before & after) >= 0.7 * len(before) > 0


def test_scores_follow_blind_raters_who_are_stricter_than_labellers(tmp_path):
    from polish_cli.training.builtin.calibration import calibrate
    from polish_cli.training.builtin.labels import Passage

    text, words = "阳光照在湖面上。", "温暖 灿烂 金色 明媚 柔和 寒冷 高大 茂密 鲜美 勇敢".split()
    candidates = [Candidate(0, f"{word}的") for word in words]
    passages = [
        Passage(text, (0, 8), [], {c: int(n < kept) for n, c in enumerate(candidates)}, rated=rated)
        for rated, counts in ((False, (5, 7)), (True, (1, 3)))
        for kept in counts * 25
    ]
    shutil.copytree(SHIPPED, tmp_path / "model")
    calibrate(tmp_path / "model", Dictionary(), passages)
    scorer = Scorer(Model(tmp_path / "model"), Dictionary())
    proposals = Proposals(scorer, text, [0])
    proposals.retrieve(0, ["阳光", "阳光"])
    scores = scorer.scores(scorer.rank(proposals, candidates).signals, Amount.NORMAL)
    assert scores.mean() == pytest.approx(0.2, abs=0.05)


@pytest.mark.parametrize("name", ["encoder.onnx", "model.json"])
def test_a_damaged_model_is_refused(tmp_path, name):
    shutil.copytree(SHIPPED, tmp_path / "model")
    (tmp_path / "model" / name).write_bytes((SHIPPED / name).read_bytes()[:1000])
    assert_refused(run("--model", tmp_path / "model", stdin="花开了。"), name, "damaged")
