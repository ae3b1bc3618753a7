"""Word documents: finding the text. `revisions` writes into it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from polish_cli.documents.base import EssayFile
from polish_cli.documents.limits import check_length
from polish_cli.documents.package import Element, Package, local_name
from polish_cli.documents.revisions import Reviser
from polish_cli.edits import Edit, Result
from polish_cli.errors import PolishError
from polish_cli.text.characters import Span

# Not part of the running text: formatting, deletions, pinyin, and drawings with their text boxes.
_PASSED_OVER = frozenset(
    "pPr rPr sdtPr del moveFrom rt drawing pict object AlternateContent oMath oMathPara".split()
)
# Read, but never changed: links, computed fields, and characters that carry pinyin.
_PROTECTED = frozenset(("hyperlink", "fldSimple", "ruby"))
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011"}
_HEADING_NAMES = ("heading ", "toc ", "title", "subtitle", "caption")
_BODY_LEVEL = "9"
_OFF = ("0", "false", "off")


def _setting(parent: Element | None, path: str) -> str | None:
    """Return the `val` of the descendant at a path such as pPr/pStyle; "" if it has none."""
    if parent is None or (found := parent.find("{*}" + path.replace("/", "/{*}"))) is None:
        return None
    return _attribute(found, "val")


def _attribute(element: Element, name: str) -> str:
    return element.get(element.tag.removesuffix(local_name(element)) + name, "")


class _Headings:
    """Tells headings by their style's name or outline level; style ids vary with the language."""

    def __init__(self, package: Package, part: str) -> None:
        self._styles = {
            _attribute(style, "styleId"): style
            for each in package.related(part, "styles").values()
            for style in package.xml(each).iterfind("{*}style")
        }

    def include(self, paragraph: Element) -> bool:
        level = _setting(paragraph, "pPr/outlineLvl")
        key, seen = _setting(paragraph, "pPr/pStyle"), set()
        while key in self._styles and key not in seen:
            seen.add(key)
            style = self._styles[key]
            if (_setting(style, "name") or "").lower().startswith(_HEADING_NAMES):
                return True
            level = level or _setting(style, "pPr/outlineLvl")
            key = _setting(style, "basedOn")
        return level not in (None, _BODY_LEVEL)


class _Reading:
    """The text as it stands with every revision accepted, a paragraph a line."""

    def __init__(self, root: Element, headings: _Headings) -> None:
        self.pieces: list[str] = []
        self.protected: list[Span] = []
        self.nodes: list[Element] = []
        self.starts: list[int] = []
        self._headings = headings
        self._length = 0
        self._open_fields = 0
        self._visit(root, False)

    def _visit(self, element: Element, protected: bool) -> None:
        name = local_name(element)
        if name in _PASSED_OVER:
            return
        if name == "t":
            self.nodes.append(element)
            self.starts.append(self._length)
            self._add(element.text or "", protected or self._open_fields > 0)
        elif name in _CHARACTERS:
            if _attribute(element, "type") not in ("page", "column"):
                self._add(_CHARACTERS[name], False)
        elif name == "fldChar":
            step = {"begin": 1, "end": -1}.get(_attribute(element, "fldCharType"), 0)
            self._open_fields = max(self._open_fields + step, 0)
        elif name != "r" or _setting(element, "rPr/vanish") in (None, *_OFF):
            protected |= name in _PROTECTED or (name == "p" and self._headings.include(element))
            for child in element:
                self._visit(child, protected)
            if name == "p" and _setting(element, "pPr/rPr/del") is None:
                self._add("\n", False)
        else:  # A hidden run can still open or close a field.
            for child in element.iterfind("{*}fldChar"):
                self._visit(child, protected)

    def _add(self, text: str, protected: bool) -> None:
        if protected and text:
            self.protected.append((self._length, self._length + len(text)))
        self.pieces.append(text)
        self._length += len(text)


class WordFile(EssayFile):
    """A .docx. Only its main part is ever rewritten."""

    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name = data, name
        self._package = Package(data, name, ".docx")
        self._part, root = self._package.main_part("document")
        check_length(sum(len(node.text or "") for node in root.iter("{*}t")), name)
        self._headings = _Headings(self._package, self._part)
        reading = _Reading(root, self._headings)
        self.text = "".join(reading.pieces)
        self.protected = reading.protected

    def save(self, edits: Sequence[Edit], *, tracked: bool = True) -> bytes:
        """Return the file with `edits` inserted, each formatted as the word that it precedes."""
        if not edits:
            return self._data
        result = Result.of(self.text, edits)
        root = self._package.xml(self._part)
        reading = _Reading(root, self._headings)
        by_node: dict[int, list[Edit]] = defaultdict(list)
        for edit in result.edits:
            if (number := bisect_right(reading.starts, edit.offset) - 1) < 0:
                continue  # Reported below, as is any other edit that misses the text.
            by_node[number].append(replace(edit, offset=edit.offset - reading.starts[number]))
        reviser = Reviser(root)
        # From the end, so that each cut moves only what lies before the previous one.
        for number, insertions in reversed(by_node.items()):
            reviser.insert(reading.nodes[number], insertions, tracked)
        if "".join(_Reading(root, self._headings).pieces) != result.text:
            raise PolishError(f"{self._name}: an edit has no place in the document's text")
        return self._package.replace({self._part: root})
