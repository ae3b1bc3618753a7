import json

import pytest
from conftest import assert_refused, run
from hypothesis import given
from hypothesis import strategies as st

from polish_cli import Trimmer

PILED = "院子里开着美丽的、漂亮的、鲜艳的花朵。"
PIECES = [
    "美丽的",
    "轻轻地",
    "、",
    "花朵",
    "飘落",
    "我",
    "很",
    "。",
    "“",
    "”",
    "\r\n",
    "\u200b",
    "😀",
]


@pytest.fixture(scope="module")
def stripper():
    return Trimmer(everything=True)


@pytest.fixture(scope="module")
def trimmer():
    return Trimmer()


def test_all_strips_every_removable_modifier():
    text = "温暖的阳光照进来，她轻轻地推开窗，说：“美丽的早晨来了。”这是很安静的小院。"
    marked = "[-温暖的-]阳光照进来，她[-轻轻地-]推开窗，说：“美丽的早晨来了。”这是很安静的小院。"
    assert run("trim", "--all", "--diff", stdin=text).out == marked


def test_json_lists_deletions(tmp_path):
    (tmp_path / "a.txt").write_text("看，鲜艳的花瓣落了。", "gb18030")
    row = json.loads(run("trim", "--all", "--json", "a.txt", cwd=tmp_path).out)
    assert (row["path"], row["text"]) == ("a.txt", "看，花瓣落了。")
    assert [(each["offset"], each["text"], each["head"]) for each in row["deletions"]] == [
        (2, "鲜艳的", "花瓣")
    ]


def test_of_a_pile_one_stays(trimmer):
    assert trimmer.trim(PILED).text in [
        f"院子里开着{w}花朵。" for w in ("美丽的", "漂亮的", "鲜艳的")
    ]


def test_a_repeated_modifier_goes_and_a_good_one_stays(trimmer):
    text = "皎洁的月光洒在湖面上。我走进美丽的公园，看见美丽的花坛和美丽的草地，还有美丽的长椅。"
    trimmed = trimmer.trim(text).text
    assert "皎洁的" in trimmed and trimmed.count("美丽的") < 4


def test_a_deliberate_parallel_stays(trimmer):
    text = "我爱家乡的山。春天有柔软的风，柔软的雨，柔软的草，连梦也是软的。"
    assert trimmer.trim(text).text == text


def test_traditional_script_is_trimmed_too(stripper):
    assert stripper.trim("溫暖的陽光照進來。").text == "陽光照進來。"


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_only_the_reported_spans_go(stripper, text):
    result = stripper.trim(text)
    gone = {offset for start, end in result.spans for offset in range(start, end)}
    assert result.text == "".join(each for n, each in enumerate(text) if n not in gone)
    assert {text[offset] for offset in gone} <= set("美丽的轻地、")


def test_the_input_is_never_overwritten(tmp_path):
    (tmp_path / "a.txt").write_text(PILED, "utf-8")
    assert_refused(run("trim", "a.txt", "-o", "a.txt", cwd=tmp_path), "a.txt")
    assert_refused(run("trim", "--diff", "--json", stdin=PILED), "--diff", "--json")
    assert (tmp_path / "a.txt").read_text("utf-8") == PILED
