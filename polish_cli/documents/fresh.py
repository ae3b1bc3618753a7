"""A new Word document for text that came without one."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import docx
from docx.oxml.ns import qn
from docx.shared import Mm, Pt

from polish_cli.documents.word import WordFile
from polish_cli.edits import Edit, pieces

_LINE_END = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_NOT_IN_XML = re.compile("[\0-\x08\x0e-\x1f\ufffe\uffff]")
# What a Chinese school expects: A4, 宋体 at 小四, one and a half lines.
_PAGE = Mm(210), Mm(297)
_FONT, _SIZE, _LINE_SPACING = "宋体", Pt(12), 1.5


def as_word(text: str, edits: Sequence[Edit], name: str) -> bytes:
    """Return a .docx of `text`, a paragraph a line, with `edits` (in order) as tracked changes."""
    between = [_NOT_IN_XML.sub("", _LINE_END.sub("\n", each)) for each in pieces(text, edits)[::2]]
    offsets = accumulate(map(len, between))
    moved = [replace(edit, offset=offset) for edit, offset in zip(edits, offsets, strict=False)]
    return WordFile(_document("".join(between)), name).save(moved)


def _document(text: str) -> bytes:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    document.sections[0].page_width, document.sections[0].page_height = _PAGE
    style = document.styles["Normal"]
    style.font.name, style.font.size = _FONT, _SIZE
    style.element.rPr.rFonts.set(qn("w:eastAsia"), _FONT)
    style.paragraph_format.line_spacing, style.paragraph_format.space_after = _LINE_SPACING, 0
    *lines, last = text.removesuffix("\n").split("\n")
    # Appending searches the whole body each time; inserting before a paragraph does not.
    end = document.add_paragraph(last)
    for line in lines:
        end.insert_paragraph_before(line)
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()
