"""Word files, built with python-docx and read back with it and with plain XPath."""

import io
import zipfile

import docx
import pytest
from conftest import assert_refused, run
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, nsmap
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from polish_cli import Edit, PolishError
from polish_cli.documents import limits
from polish_cli.documents.formats import open_essay

SENTENCE = "阳光洒在院子里，露珠在荷叶上滚动。"
OURS = "w:ins[@w:author='polish']"
TEACHER = 'w:author="老师" w:date="2025-01-01T00:00:00Z"'
GIF = b"GIF89a\1\0\1\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\1\0\1\0\0\2\2D\1\0;"


def as_bytes(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def add_xml(document, inner):
    paragraph = document.add_paragraph()._p
    paragraph.extend(parse_xml(f"<w:p {nsdecls('w')}>{inner}</w:p>"))


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return {name: package.read(name) for name in package.namelist()}


def select(data, path):
    return etree.fromstring(members(data)["word/document.xml"]).xpath(path, namespaces=nsmap)


def characters(data, condition):
    """Each character with its formatting, and the author of the revision that it is in."""
    return [
        (
            character,
            [each.tag for each in node.xpath("../w:rPr//*", namespaces=nsmap)],
            node.xpath("ancestor::w:ins/@w:author", namespaces=nsmap),
        )
        for node in select(data, f"//w:t[{condition}] | //w:delText")
        for character in node.text or ""
    ]


@pytest.fixture(scope="module")
def marked_up(essay):
    document = docx.Document()
    document.add_heading(SENTENCE)
    style = document.styles.add_style("我的标题", WD_STYLE_TYPE.PARAGRAPH)
    style.base_style = document.styles["Heading 2"]
    document.add_paragraph(SENTENCE, style)
    for line in filter(None, essay.splitlines()[1:]):
        paragraph = document.add_paragraph()
        for number, start in enumerate(range(0, len(line), 7)):
            paragraph.add_run(line[start : start + 7]).bold = number % 2 == 0
    document.add_comment(paragraph.runs, "写得好", author="老师")
    document.add_picture(io.BytesIO(GIF))
    document.add_table(1, 2).cell(0, 1).text = "小鸟在树上唱歌，雨点打在窗户上。"
    add_xml(
        document,
        f'<w:del w:id="1" {TEACHER}><w:r><w:delText>删掉的话</w:delText></w:r></w:del>'
        f'<w:ins w:id="2" {TEACHER}><w:r><w:rPr><w:i/><w:rPrChange w:id="3" {TEACHER}><w:rPr/>'
        "</w:rPrChange></w:rPr><w:t>月亮挂在天上，</w:t><w:tab/><w:t>星星眨着眼睛。</w:t></w:r></w:ins>",
    )
    return as_bytes(document)


@pytest.fixture(scope="module")
def tracked(marked_up, tmp_path_factory):
    folder = tmp_path_factory.mktemp("word")
    (folder / "a.docx").write_bytes(marked_up)
    done = run("a.docx", "-o", "b.docx", "--amount", "rich", cwd=folder)
    assert (done.returncode, done.out, done.err) == (0, "", "")
    return (folder / "b.docx").read_bytes()


def test_rejecting_our_changes_gives_the_original(marked_up, tracked):
    assert select(tracked, f"//{OURS}")
    assert characters(tracked, f"not(ancestor::{OURS})") == characters(marked_up, "true()")


def test_everything_else_survives(marked_up, tracked):
    before, after = members(marked_up), members(tracked)
    assert [name for name in before if before[name] != after[name]] == ["word/document.xml"]
    for tag in ("drawing", "tbl", "commentRangeStart", "commentReference", "del", "p"):
        assert len(select(tracked, f"//w:{tag}")) == len(select(marked_up, f"//w:{tag}")) > 0
    assert [each.text for each in docx.Document(io.BytesIO(tracked)).comments] == ["写得好"]


def test_headings_are_left_alone_and_tables_are_not(tracked):
    assert not select(tracked, f"/w:document/w:body/w:p[position() < 3]/{OURS}")
    assert select(tracked, f"//w:tc//{OURS}")


def test_an_insertion_is_formatted_as_the_word_that_follows(tracked):
    looks = "string(w:rPr/w:b/@w:val) = '0'", "boolean(w:rPr/w:i)"
    for added in select(tracked, f"//{OURS}/w:r"):
        (following,) = added.xpath("following::w:t[1]/..", namespaces=nsmap)
        for look in looks:
            assert added.xpath(look, namespaces=nsmap) == following.xpath(look, namespaces=nsmap)


@given(st.data())
def test_edits_anywhere_leave_well_formed_revisions(marked_up, data):
    file = open_essay(marked_up, "a.docx")
    places = [n for n, character in enumerate(file.text) if not character.isspace()][-30:]
    offsets = data.draw(st.sets(st.sampled_from(places), min_size=1))
    saved = file.save([Edit(offset, "<美&的>", "", 1) for offset in offsets])
    assert select(saved, f"//{OURS}/w:r/w:t/text()") == ["<美&的>"] * len(offsets)
    assert characters(saved, f"not(ancestor::{OURS})") == characters(marked_up, "true()")
    ids = select(saved, "//w:ins/@w:id | //w:del/@w:id | //w:rPrChange/@w:id")
    assert len(set(ids)) == len(ids)
    assert not select(saved, "//w:ins//w:ins | //w:ins[not(w:r)] | //w:t[. = '']")


def test_plain_insertions_and_printed_text_agree(marked_up, tracked, tmp_path):
    (tmp_path / "a.docx").write_bytes(marked_up)
    printed = run("a.docx", "--amount", "rich", cwd=tmp_path).out
    assert printed == open_essay(tracked, "b.docx").text and "删掉的话" not in printed
    run("a.docx", "-w", "--no-track", "--amount", "rich", cwd=tmp_path)
    plain = (tmp_path / "a.docx").read_bytes()
    assert not select(plain, f"//{OURS}")
    assert open_essay(plain, "a.docx").text == printed


def test_links_fields_pinyin_and_hidden_text_get_nothing(polisher):
    text = f"<w:r><w:t>{SENTENCE}</w:t></w:r>"
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    document = docx.Document()
    for inner in (
        f'<w:hyperlink w:anchor="a">{text}</w:hyperlink>',
        f"{begin}<w:r><w:instrText>REF a</w:instrText></w:r>{separate}{text}{end}",
        f"<w:r><w:ruby><w:rt><w:r><w:t>yáng</w:t></w:r></w:rt><w:rubyBase>{text}</w:rubyBase>"
        "</w:ruby></w:r>",
        f"<w:r><w:rPr><w:vanish/></w:rPr><w:t>{SENTENCE}</w:t></w:r>",
    ):
        add_xml(document, inner)
    file = open_essay(as_bytes(document), "a.docx")
    assert file.text.split() == [SENTENCE] * 3
    assert polisher.polish(file.text, amount="rich").edits
    assert not polisher.polish(file.text, amount="rich", protected=file.protected).edits


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.doc", b"\xd0\xcf\x11\xe0", "Save As"),
        ("a.WPS", b"\xd0\xcf\x11\xe0", "Save As"),
        ("a.pdf", b"%PDF-1.4", "Save As"),
        ("a.txt", b"%PDF-1.4", "Save As"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.docx", b"", "damaged"),
        ("a.docx", SENTENCE.encode(), "not a .docx"),
    ],
)
def test_other_files_say_what_to_do(name, data, cause):
    with pytest.raises(PolishError, match=cause):
        open_essay(data, name)


def rezipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for name, data in parts.items():
            package.writestr(name, data)
    return buffer.getvalue()


def test_a_document_that_unpacks_too_far_is_refused(marked_up, tmp_path):
    swollen = {**members(marked_up), "word/document.xml": b" " * (limits.MOST_XML_BYTES + 1)}
    (tmp_path / "a.docx").write_bytes(rezipped(swollen))
    assert_refused(run(tmp_path / "a.docx"), "a.docx", "unpacked", "limit")


def test_entities_are_not_expanded(marked_up):
    xml = (
        f'<!DOCTYPE d [<!ENTITY e "花">]><w:document {nsdecls("w")}><w:body><w:p><w:r>'
        "<w:t>&e;</w:t></w:r></w:p></w:body></w:document>"
    )
    with pytest.raises(PolishError, match="damaged"):
        open_essay(rezipped({**members(marked_up), "word/document.xml": xml}), "a.docx")


def test_strict_files_are_revised_in_their_own_namespace(marked_up):
    strict = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
    parts = {k: v.replace(nsmap["w"].encode(), strict) for k, v in members(marked_up).items()}
    file = open_essay(rezipped(parts), "a.docx")
    assert file.protected == open_essay(marked_up, "a.docx").protected
    saved = members(file.save([Edit(40, "美的", "", 1)]))["word/document.xml"]
    assert b'w:author="polish"' in saved and nsmap["w"].encode() not in saved
