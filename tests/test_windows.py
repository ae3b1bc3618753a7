import pytest
from hypothesis import given
from hypothesis import strategies as st

from polish_cli.text.essay import Essay
from polish_cli.text.splitter import LONGEST_SENTENCE

BODY = "清晨，我和爸爸沿着河岸散步，看见几只白鹭在浅水里找食吃。"


def sentences(text):
    return [window.sentence for window in Essay(text).windows]


def frozen(text):
    """The text with every character that may not be inserted before turned into ×."""
    essay = Essay(text)
    return "".join("×" if essay.is_frozen(n) else each for n, each in enumerate(essay.text))


def test_windows_hold_their_neighbours():
    assert [tuple(window) for window in Essay("天亮了。鸟叫了！\n我醒了？").windows] == [
        ("", "天亮了。", "鸟叫了！", 0),
        ("天亮了。", "鸟叫了！", "我醒了？", 4),
        ("鸟叫了！", "我醒了？", "", 9),
    ]


@pytest.mark.parametrize(
    "expected",
    [
        "他说：“走吧。快点。”|我们就走了。",
        "他说：「走吧。快点。」|我们就走了。",
        "他说：“走吧。|我们就走了。|天黑了。",
        "门开了（没有人。|风进来了。|灯灭了。",
        "她说don't就走了。|我没追。",
        "我想……还是算了吧。|天黑了。",
        "真的吗?|太好了!|走吧。",
        "真的吗？！|走吧。",
        "它重3.5千克。|Mr. Li很高兴。",
        "请看www.example.com/a?b=1，再回答。|好的。",
        "我到家了.|妈妈在做饭.",
        "我笑了（其实很怕。）|他也笑了。",
    ],
)
def test_sentences(expected):
    assert sentences(expected.replace("|", "")) == expected.split("|")


@pytest.mark.parametrize("clause", ["小河从村子前面流过，", "小河从村子前面流过"])
def test_a_very_long_sentence_comes_whole_in_parts(clause):
    parts = sentences(clause * 200)
    assert "".join(parts) == clause * 200
    assert max(map(len, parts)) <= LONGEST_SENTENCE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("他说“你好”就走", "他说“×××就走"),
        ('他说"你好"就走', '他说"×××就走'),
        ("我读《背影》了", "我读《×××了"),
        ("他说『好。走』了", "他说『××××了"),
        ("他说“走吧。天黑了。", "他说“×××天黑了。"),
        ("他说“走吧。天黑了。她说“好”。", "他说“×××天黑了。她说“××。"),
        ("他说：”走吧。快点。“天黑了。", "他说：”×××××××天黑了。"),
        ("天亮了。走吧。”天黑了。", "天亮了。××××天黑了。"),
        ('他说：“走，"快"走。”好', "他说：“××××××××好"),
        ("他笑了。”走吧。快点。“天黑了。", "他笑了。”×××××××天黑了。"),
        ("见`花 开`一行", "见`××××一行"),
        ("见https://a.cn/花，好", "见h×××××××××××××，好"),
    ],
)
def test_frozen_spans(text, expected):
    assert frozen(text) == expected


@pytest.mark.parametrize(
    "frame",
    [
        "春天的小河\n{}",
        "加油，少年！\n{}",
        "小河\n河水带走了我的童年，也带来了远方的消息。——题记\n{}",
        "小河\n河水带走了我的童年。\n——题记\n{}",
        "题记：河水带走了我的童年。\n{}",
        "亲爱的妈妈：\n{}\n祝您身体健康！\n您的女儿\n2024年5月1日",
        "{}\n小河流过村庄，\n月亮爬上山岗。",
        "{}\n青山横北岸，白鹭落平沙。",
        "小河\n{}\n——张小雨",
        "小河\n~~~~~~~~\n{}",
        "{}\n```\n小鸟在树上唱歌，花儿在风中跳舞。\n```",
    ],
)
def test_only_prose_gets_windows(frame):
    assert sentences(frame.format(BODY)) == [BODY]


@pytest.mark.parametrize(
    "text", ["小鸟在树上唱歌", "标题\n" + BODY[:-1], "太阳出来了。\n小鸟飞走了。\n花儿开了。"]
)
def test_prose_needs_no_full_stop_or_length(text):
    assert "".join(sentences(text)) == text.removeprefix("标题").replace("\n", "")


@pytest.mark.parametrize("width", [16, 20, 35])
def test_hard_wrapped_lines_are_one_paragraph(width):
    paragraph = BODY + "爸爸说：“你看，它们站在那里一动不动，是在等小鱼游过来。”" + BODY
    wrapped = "\r\n".join(paragraph[n : n + width] for n in range(0, len(paragraph), width))
    assert Essay("河边\r\n" + wrapped).windows == Essay("河边\n" + paragraph).windows


def test_a_short_first_paragraph_under_a_header_is_prose():
    assert sentences("小河\n三年级二班\n张小雨\n小鸟在唱歌。") == ["小鸟在唱歌。"]


def test_wrapped_lines_may_all_be_indented():
    text = BODY * 2
    assert sentences("".join(f"  {text[n : n + 20]}\n" for n in range(0, 60, 20))) == [BODY] * 2


@given(st.text("花开了。！？，“”「」\"'（）…. \n\r\u3000\u200b\ufeff😀𠮷a\ud800`", max_size=60))
def test_offsets_are_exact(text):
    essay = Essay(text)
    for window in essay.windows:
        assert essay.text[window.start : window.end] == window.sentence
        for offset in range(window.start, window.end):
            assert text[essay.source_offset(offset)] == essay.text[offset]
