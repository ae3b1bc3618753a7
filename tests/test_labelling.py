"""A round of labelling, from sheets to labels that training can read."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from polish_cli.training.builtin.labels import read_labels

SCRIPT = Path(__file__).parent.parent / "models" / "labelling.py"


def label(*arguments):
    subprocess.run([sys.executable, SCRIPT, *arguments], check=True)


@pytest.mark.parametrize("flags", [[], ["--strip"]])
def test_marks_come_back_on_the_gaps_that_the_sheet_showed(tmp_path, essay, flags):
    essay = f"清晨，温暖的阳光照进了宽敞的教室，我轻轻地推开窗户。\n{essay}"
    corpus, work, labels = tmp_path / "corpus.jsonl", tmp_path / "work", tmp_path / "new.jsonl.xz"
    corpus.write_text(json.dumps({"id": "essay", "text": essay}), "utf-8")
    label("sheets", corpus, "-o", work, "--count=1", *flags)
    shown = re.findall(r"(\d+)\t.*【(.*)】(.)", (work / "0.sheet.txt").read_text("utf-8"))
    expected, answers = [], ""
    for number, offers, following in shown:
        first, *others = offers.split("/")
        answers += f"{number} {first}3 {' '.join(f'{each}e' for each in others)} +软绵绵的\n"
        expected += [(first, following, 2), *((each, following, 0) for each in others)]
    (work / "0.answers.txt").write_text(answers, "utf-8")
    label("collect", corpus, work, "-o", labels)

    passages = read_labels([labels], [corpus])
    read = [
        (c.modifier, p.text[c.offset], grade) for p in passages for c, grade in p.grades.items()
    ]
    assert read == expected != []
    assert sum(len(each.written) for each in passages) == len(shown)
    assert ("温暖的阳光" in passages[0].text) != bool(flags)
    assert all(each.partial for each in passages)
