"""Markdown: a CommonMark parser says which stretches are prose, and the rest is protected."""

import re
from collections.abc import Iterator
from typing import Any

import pyromark
from pyromark import Options

from polish_cli.documents.limits import check_length
from polish_cli.documents.text import TextFile
from polish_cli.text.characters import Span

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    | Options.ENABLE_MATH
    | Options.ENABLE_WIKILINKS
)
# What each byte is: markup that a reader never sees, text that is read but kept, or prose.
_HIDDEN, _KEPT, _PROSE = b"h", b"k", b"p"
_CONTAINERS = {
    **dict.fromkeys(("MetadataBlock", "CodeBlock", "HtmlBlock", "Image"), _HIDDEN),
    **dict.fromkeys(("Heading", "BlockQuote", "Link", "TableHead"), _KEPT),
}
_LITERALS = ("Code", "InlineMath", "DisplayMath")
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
# Common extensions that CommonMark reads as text.
_EXTENSIONS = re.compile(
    rb"""
      \$\$ [^$]{1,2000} \$\$                                                   # maths
    | \\\[ (?:(?!\\\[).){1,2000}? \\\] | \\\( (?:(?!\\\().){1,2000}? \\\)
    | %% .{1,2000}? %%                                                       # comments
    | \{\{ [^{]{1,500}? \}\} | \{% [^{]{1,500}? %\}                          # templates
    | (?<!\S) \#[^\s\#]+                                                     # tags
    | \[\^ [^\[\]\n]{1,100} \]                                               # loose footnotes
    """,
    re.VERBOSE | re.DOTALL,
)
_MARKUP = re.compile(r"[^\s|]")
_ZERO_WIDTH_SPACE = "\u200b"


def _events(source: str) -> Iterator[tuple[str, Any, int, int]]:
    """Yield each event's kind, detail and range of bytes."""
    for event, where in pyromark.events_with_range(source, options=_OPTIONS):
        kind, detail = _unwrap(event)
        yield kind, detail, where["start"], where["end"]


def _unwrap(variant: Any) -> tuple[str, Any]:
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))


def _roles(source: str, data: bytes) -> bytearray:
    """Return the role of each byte of `data`, which is `source` as UTF-8."""
    roles = bytearray(_HIDDEN * len(data))
    enclosing = [_PROSE]
    open_tags: dict[str, int] = {}
    kept = [match.span() for match in _EXTENSIONS.finditer(data)]
    for kind, detail, start, end in _events(source):
        if kind == "Start":
            enclosing.append(min(enclosing[-1], _CONTAINERS.get(_unwrap(detail)[0], _PROSE)))
        elif kind == "End":
            enclosing.pop()
        elif kind == "Text":
            roles[start:end] = enclosing[-1] * (end - start)
        elif kind in _LITERALS:
            roles[start:end] = min(enclosing[-1], _KEPT) * (end - start)
        elif kind == "InlineHtml" and (tag := _TAG.match(detail)):
            name = tag[2].lower()
            if not tag[1]:
                open_tags[name] = start
            elif name in open_tags:
                kept.append((open_tags.pop(name), end))
    for start, end in kept:
        roles[start:end] = roles[start:end].replace(_PROSE, _KEPT)
    return roles


class MarkdownFile(TextFile):
    """`text` is the whole source, so offsets and the saved bytes are those of a plain text file."""

    def __init__(self, data: bytes, name: str, encoding: str | None = None) -> None:
        super().__init__(data, name, encoding)
        check_length(len(self.text), name)
        source = re.sub("\r(?!\n)", "\n", self.text)
        data = source.encode()
        protected: list[Span] = []
        visible = []
        offset = 0
        for run in re.finditer(b"h+|k+|p+", _roles(source, data)):
            role, text = run[0][:1], data[run.start() : run.end()].decode()
            if role != _PROSE:
                protected.append((offset, offset + len(text)))
            visible.append(_MARKUP.sub(_ZERO_WIDTH_SPACE, text) if role == _HIDDEN else text)
            offset += len(text)
        self.protected = protected
        self._prose = "".join(visible)

    @property
    def prose(self) -> str:
        """`text` with its markup made invisible, character for character."""
        return self._prose
