"""Each class of fault that raters name, on sentences that invite it, with the shipped model."""

from pathlib import Path

import pytest

FAULTS = {
    "repeats": [
        ("他飞奔着冲过了终点。", "飞快地 快速地"),
        ("天气很冷，风吹在脸上像刀割一样冷。", "寒冷的 冰冷的"),
        ("这朵花真美丽，我忍不住去闻那朵花。", "美丽的"),
    ],
    "contradicts": [
        ("寒冬腊月，大雪纷飞，风吹在我的脸上。", "温暖的 和煦的 柔和的 凉爽的"),
        ("奶奶去世了，我哭着走出了病房。", "高兴地 开心地 兴奋地 快乐地 兴高采烈地 蹦蹦跳跳地"),
        ("爸爸气得满脸通红，把杯子摔在地上。", "轻轻地 温柔地 小心翼翼地 悄悄地"),
        ("乌云越积越厚，天空暗了下来。", "蔚蓝的 晴朗的 湛蓝的 蓝蓝的"),
    ],
    "collocation": [
        ("他喝了一口水。", "鲜艳的 高大的 茂密的"),
        ("月光照在小路上。", "火辣辣的 金灿灿的 灿烂的"),
    ],
}
LEFT_ALONE = {
    "meaning": ["每个人都会犯错误。", "学生应该按时交作业。", "三角形有三条边。"],
    "empty": ["明天是星期三，下午有两节数学课。", "我家有四口人。"],
}
# Where no modifier belongs; ^ marks the gaps.
PLACES = ["^今天是我的^生日。", "他很^高兴。", "王^老师笑了。", "美丽的^花园里开着红色的^花。"]


@pytest.mark.parametrize(
    ("text", "wrong"), [pytest.param(*case, id=name) for name in FAULTS for case in FAULTS[name]]
)
def test_a_tempting_wrong_word_is_not_inserted(polisher, text, wrong):
    assert not {edit.text for edit in polisher.polish(text).edits} & set(wrong.split())


@pytest.mark.parametrize(
    "text", [pytest.param(text, id=name) for name in LEFT_ALONE for text in LEFT_ALONE[name]]
)
def test_general_and_factual_statements_are_left_alone(polisher, text):
    assert polisher.polish(text).text == text


@pytest.mark.parametrize("marked", PLACES)
def test_place(polisher, marked):
    pieces = marked.split("^")
    barred = {len("".join(pieces[:number])) for number in range(1, len(pieces))}
    assert not barred & {edit.offset for edit in polisher.polish("".join(pieces)).edits}


@pytest.mark.parametrize(
    ("text", "particles"),
    [("妹妹跑进了教室。", {2: "地", 5: "的"}), ("小鸟唱着歌。", {0: "的", 2: "地"})],
)
def test_particle(polisher, text, particles):
    edits = [
        edit for edit in polisher.polish(text, amount="rich").edits if edit.offset in particles
    ]
    assert edits
    for edit in edits:
        assert {each[-1] for each in (edit.text, *edit.alternatives)} == {particles[edit.offset]}


def test_most_plain_sentences_get_a_modifier(polisher):
    path = Path(__file__).parent.parent / "examples" / "plain-sentences.txt"
    results = list(polisher.polish_many(path.read_text("utf-8").split()))
    assert sum(bool(result.edits) for result in results) >= 0.7 * len(results)


def test_a_class_does_not_all_get_one_word(polisher):
    essays = [f"{day}月的一天，月光洒在湖面上。" for day in range(1, 13)]
    assert len({edit.text for each in polisher.polish_many(essays) for edit in each.edits}) > 1


@pytest.mark.parametrize(
    "marked",
    [
        "弟弟跑过来，^问我这是什么。",
        "我坐在门口，^等着妈妈回来。",
        "妈妈^拉着我的手。",
        "我^望着窗外。",
        "我们迎着^春风出发了。",
        "运动员们^向前跑去。",
    ],
)
def test_a_mistagged_word_does_not_hide_a_good_place(polisher, marked):
    edits = polisher.polish(marked.replace("^", ""), amount="rich").edits
    assert marked.index("^") in {edit.offset for edit in edits}


def test_a_sentence_scores_higher_in_description_than_in_argument(polisher, essay):
    argument = "学校应该减少考试，因为分数不能代表能力，而且考试占用了时间。\n" * 8
    ending = "这就是我要说的。\n" * 20 + "月光洒在湖面上。"  # Long, so both are read alike.
    low, high = (
        max(edit.score for edit in polisher.polish(text).edits if edit.offset >= len(text) - 8)
        for text in (argument + ending, essay * 4 + ending)
    )
    assert high / (1 - high) > 1.3 * low / (1 - low)
