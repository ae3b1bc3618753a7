"""The promises, through the shipped model and the retrieve baseline."""

import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polish_cli import Edit, Polisher, PolishError, Result

PIECES = [
    *("小鸟在树上唱歌", "阳光洒在院子里", "我走进教室", "河水从桥下流过", "妈妈看着我"),
    *("。", "。", "，", "！", "\n", "\r\n", "\u3000\u3000", "“", "”", "《", "》", " "),
    *(
        "😀",
        "👨\u200d👩\u200d👧",
        "\u200b",
        "𠮷",
        "hello",
        "</s>",
        "[red]",
        "[SEP]",
        "3.5",
        "\ud800",
    ),
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@pytest.fixture(scope="module", params=["builtin", "retrieve"])
def rich(request):
    return Polisher(engine=request.param, amount="rich")


@given(texts)
def test_deleting_the_edits_gives_back_the_input(rich, text):
    result = rich.polish(text)
    restored = result.text
    for edit in result.edits:
        assert restored[edit.offset :].startswith(edit.text)
        restored = restored[: edit.offset] + restored[edit.offset + len(edit.text) :]
        assert 0 <= edit.score <= 1 and len(edit.alternatives) <= 4
        assert edit.text[-1] in "的地" and edit.text not in edit.alternatives
    assert restored == text


@given(texts)
def test_nothing_goes_inside_quotes(rich, text):
    inside = re.sub("[“”\r\n]", "", text)
    for opening, closing in ("“”", "「」"):
        edits = rich.polish(f"他说：{opening}{inside}{closing}").edits
        assert all(edit.offset < 3 for edit in edits)


def test_no_modifier_comes_twice_or_echoes_its_window(rich):
    text = "温暖的风吹过，阳光洒在院子里。小鸟在树上唱歌，我走进教室。" * 12
    words = [edit.text[:-1] for edit in rich.polish(text).edits]
    assert len(words) == len(set(words)) > 3
    assert "温暖" not in words


def test_the_result_is_the_same_alone_or_among_others(rich, essay):
    alone = rich.polish(essay)
    assert alone.edits
    together = list(rich.polish_many(["雨停了。", essay, essay * 2, essay]))
    assert together[1] == together[3] == alone


def test_how_the_file_was_saved_changes_nothing(rich, essay):
    def choices(text):
        return [(edit.text, text[edit.offset], edit.score) for edit in rich.polish(text).edits]

    assert choices(essay.replace("\n", "\r\n")) == choices(essay)
    assert choices(essay.replace("\u3000", "").replace("\n\n", "\n")) == choices(essay)
    assert choices("\u200b".join(essay)) == choices(essay)


def test_polishing_again_never_stacks(rich, essay):
    first = rich.polish(essay)
    taken, shift = set(), 0
    for edit in first.edits:
        head = essay.index(edit.head, edit.offset)
        taken |= set(range(edit.offset + shift, edit.offset + shift + len(edit.text) + 1))
        shift += len(edit.text)
        taken.add(head + shift)
    assert not taken & {edit.offset for edit in rich.polish(first.text).edits}


@pytest.mark.parametrize(
    "whole", ["欧阳小雪", "李老师", "画蛇添足", "三百二十五", "乌鲁木齐", "哈利·波特", "蒲公英"]
)
def test_words_names_idioms_and_numbers_stay_whole(rich, whole):
    assert whole in rich.polish(f"我望着窗外，想起了{whole}，笑了起来。").text


@pytest.mark.parametrize("phrase", ["热情地向我招手", "飞快地跑进", "小心地拿起"])
def test_a_modified_verb_and_its_complement_are_left_alone(rich, phrase):
    assert phrase in rich.polish(f"他{phrase}了。").text


@pytest.mark.parametrize("text", ["", "\n", "Hello, world.\r\n", "😀 123"])
def test_text_without_chinese_passes_through(rich, text):
    assert rich.polish(text) == Result(text, text, ())


def test_a_very_long_sentence_is_polished_to_its_end(polisher):
    text = "这个问题还要讨论，" * 100 + "阳光洒在湖面上，小鸟在树上唱歌"
    assert polisher.polish(text, amount="rich").edits[-1].offset >= 900


def test_amounts_are_ordered(polisher, essay):
    light, normal, rich = (
        len(polisher.polish(essay, amount=each).edits) for each in ("light", "normal", "rich")
    )
    assert light <= normal < rich and normal >= 2


def test_retrieve_uses_only_the_dictionary_and_follows_its_seed(essay):
    one, other = (Polisher(engine="retrieve", seed=seed).polish(essay) for seed in (1, 2))
    assert one.edits and all(edit.retrieved for edit in one.edits)
    assert one.text != other.text


def test_an_edit_that_would_change_the_text_is_caught():
    with pytest.raises(PolishError):
        Result.of("花开了", [Edit(9, "鲜艳的", "花", 1.0)])


def test_a_wrong_choice_is_named():
    with pytest.raises(PolishError, match="light, normal, rich"):
        Polisher(amount="lots")


def test_polishing_needs_no_torch():
    code = "import sys, polish_cli; polish_cli.Polisher().polish('花开了。'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert not {b"torch", b"transformers"} & set(modules.split())
