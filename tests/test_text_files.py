"""Plain text in its encodings and scripts, and Markdown."""

import json

import pytest
from conftest import assert_refused, run
from hypothesis import given
from hypothesis import strategies as st
from opencc import OpenCC

from polish_cli import Edit, Polisher, PolishError
from polish_cli.documents.formats import open_essay
from polish_cli.scripts import is_traditional, simplified

SAVED_AS = {
    "utf-8": ("utf-8", ""),
    "utf-8-bom": ("utf-8", "\ufeff"),
    "gb18030": ("gb18030", ""),
    "utf-16-le": ("utf-16-le", "\ufeff"),
    "utf-16-be": ("utf-16-be", "\ufeff"),
}
SENTENCE = "阳光洒在院子里，露珠在荷叶上滚动。"


def saved(text, form):
    codec, bom = SAVED_AS[form]
    return (bom + text.replace("\n", "\r\n")).encode(codec)


def test_files_are_written_back_as_they_were_saved(tmp_path, polisher, essay):
    essay += "𠮷😀\n"
    for form in SAVED_AS:
        (tmp_path / f"{form}.txt").write_bytes(saved(essay, form))
    assert run(tmp_path, "-w", "--amount", "rich").returncode == 0
    expected = polisher.polish(essay, amount="rich").text
    assert expected != essay
    for form in SAVED_AS:
        assert (tmp_path / f"{form}.txt").read_bytes() == saved(expected, form)


@pytest.mark.parametrize("form", ["gb18030", "utf-16-le"])
def test_a_pipe_keeps_its_encoding(form, polisher, essay):
    done = run("--amount", "rich", stdin=saved(essay, form))
    assert done.stdout == saved(polisher.polish(essay, amount="rich").text, form)


def test_json_is_utf8_and_offsets_leave_out_the_bom(polisher, essay):
    done = run("--json", "--amount", "rich", stdin=saved(essay, "utf-16-be"))
    expected = polisher.polish(essay.replace("\n", "\r\n"), amount="rich")
    assert json.loads(done.stdout.decode()) == expected.to_dict()


def test_encoding_flag_overrides_detection(polisher):
    done = run("--encoding", "utf-32", "--amount", "rich", stdin=SENTENCE.encode("utf-32"))
    assert done.stdout == polisher.polish(SENTENCE, amount="rich").text.encode("utf-32")
    assert_refused(run("--encoding", "utf-8", stdin=SENTENCE.encode("gbk")), "not valid utf-8")
    assert_refused(run("--encoding", "rot13", stdin=SENTENCE), "not an encoding")


def test_a_character_that_the_encoding_lacks_is_named():
    file = open_essay(SENTENCE.encode("gb2312"), "a.txt", encoding="gb2312")
    with pytest.raises(PolishError, match="gb2312 has no 瞇"):
        file.save([Edit(0, "瞇的", "阳光", 1)])


@given(st.text(st.characters(exclude_categories=["C"])), st.sampled_from(list(SAVED_AS)))
def test_saving_no_edits_gives_the_same_bytes(text, form):
    data = saved(SENTENCE * 3 + text, form)
    file = open_essay(data, "a.txt")
    assert file.text == SENTENCE * 3 + text
    assert file.save([]) == data


@pytest.mark.parametrize("config", ["s2tw", "s2hk"])
def test_a_traditional_essay_gets_the_same_edits_in_its_own_script(config, polisher, essay):
    convert = OpenCC(config).convert
    plain = polisher.polish(essay, amount="rich").edits
    result = polisher.polish(convert(essay), amount="rich")
    assert [(e.offset, e.text, e.alternatives) for e in result.edits] == [
        (e.offset, convert(e.text), tuple(map(convert, e.alternatives))) for e in plain
    ]
    assert any(convert(edit.text) != edit.text for edit in plain)
    assert all(edit.head in result.source for edit in result.edits)


def test_big5_is_read_and_written(polisher, essay):
    text = OpenCC("s2tw").convert(essay)
    done = run("--amount", "rich", stdin=text.encode("big5"))
    assert done.stdout.decode("big5hkscs") == polisher.polish(text, amount="rich").text != text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("小鳥在樹上唱歌。", True),
        ("山後有一片竹林。", True),
        ("她看着窗外的樹。", True),
        ("小鸟在树上唱歌。", False),
        ("乾隆皇帝的著作。", False),
        ("门上写着一个“龍”字，我们都觉得很好看。", False),
        ("Hello", False),
    ],
)
def test_the_commoner_script_wins(text, expected):
    assert is_traditional(text) is expected


@given(st.text(st.one_of(st.sampled_from("頭髮乾燥看著裡面\ud800\0"), st.characters())))
def test_the_simplified_view_keeps_every_offset(text):
    assert len(simplified("體" + text)) == len(text) + 1


def test_avoided_words_and_protected_phrases_work_in_either_script(polisher, essay):
    convert = OpenCC("s2tw").convert
    edits = polisher.polish(essay, amount="rich").edits
    phrases = [convert(essay[edit.offset - 1 : edit.offset + 2]) for edit in edits[:2]]
    careful = Polisher(amount="rich", avoid=[convert(e.text) for e in edits], protect=phrases)
    after = careful.polish(convert(essay))
    assert after.edits
    assert not {e.text for e in after.edits} & {convert(e.text) for e in edits}
    assert all(phrase in after.text for phrase in phrases)


NOT_PROSE = [
    f"---\ntitle: {SENTENCE}\n---",
    f"# {SENTENCE}",
    f"{SENTENCE}\n===",
    f"> {SENTENCE}\n{SENTENCE}",
    f"```text\n{SENTENCE}\n\n{SENTENCE}\n```",
    f"    {SENTENCE}",
    f"$$\n{SENTENCE}\n\n{SENTENCE}\n$$",
    f"<div>\n{SENTENCE}\n</div>",
    f"<!-- {SENTENCE} -->",
    f"[图]: /{SENTENCE} '{SENTENCE}'",
    *(
        f"See {inline.replace('X', SENTENCE)} 。"
        for inline in ("``X``", "$X$", r"\(X\)", "[X](X)", "![X](X)", "[[X|X]]", "<b t='X'>X</b>")
    ),
]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_markdown_is_polished_only_in_its_prose(tmp_path, ending):
    prose = ["河水从**桥下**流过，一群鸭子在水里游来游去。", "- 小鸟在树上唱歌，雨点打在窗户上。"]
    source = "\n\n".join([*NOT_PROSE, *prose]).replace("\n", ending)
    (tmp_path / "a.md").write_bytes(source.encode())
    blocks = run(tmp_path / "a.md", "--amount", "rich").out.split(ending * 2)
    assert source.startswith((ending * 2).join(blocks[:-2]) + ending * 2)
    assert len(blocks) == len(source.split(ending * 2))
    assert blocks[-2] != prose[0] and "**" in blocks[-2]
    assert blocks[-1] != prose[1] and blocks[-1].startswith("- ")


def test_emphasis_does_not_change_what_is_suggested(polisher):
    file = open_essay("阳**光洒**在*院子*里，露珠在荷叶上滚动。".encode(), "a.md")
    edits = polisher.polish(file.prose, amount="rich", protected=file.protected).edits
    polished = file.save(edits).decode()
    assert polished.replace("*", "") == polisher.polish(SENTENCE, amount="rich").text != SENTENCE


@given(st.lists(st.sampled_from([*"花😀*_`$[]()<>#|\\!-\n\r\t ", "&amp;", "[^a]", "```", "<b>"])))
def test_any_markdown_keeps_its_offsets(parts):
    text = "花" + "".join(parts)
    file = open_essay(text.encode(), "a.md", encoding="utf-8")
    assert all(seen in (real, "\u200b", "\n") for real, seen in zip(text, file.prose, strict=True))
