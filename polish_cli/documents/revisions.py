"""Inserting text into a Word document's runs, plainly or as tracked changes."""

from collections.abc import Sequence
from copy import deepcopy
from datetime import datetime
from itertools import count

from polish_cli.documents.package import XML_SPACE, Element, local_name
from polish_cli.edits import Edit, pieces

AUTHOR = "polish"
# Revisions cannot nest, so one of these is cut in two around ours.
_EARLIER_INSERTIONS = ("ins", "moveTo")


def _parent(element: Element) -> Element:
    parent = element.getparent()
    assert parent is not None
    return parent


def _fill(node: Element, text: str) -> Element:
    node.text = text
    node.set(XML_SPACE, "preserve")
    return node


class Reviser:
    """Changes the document under `root`, giving each new revision an id of its own."""

    def __init__(self, root: Element) -> None:
        self._w = root.tag.removesuffix("document")
        taken = (each.get(f"{self._w}id", "") for each in root.iter())
        used = {int(each) for each in taken if each.isdecimal() and len(each) < 12}
        self._ids = (str(each) for each in count(1) if each not in used)
        # Word shows this as it stands, and writes local time with a Z itself.
        self._date = datetime.now().strftime("%Y-%m-%dT%H:%M:00Z")

    def insert(self, node: Element, edits: Sequence[Edit], tracked: bool) -> None:
        """Insert `edits`, which are in order, into the text element that their offsets count in."""
        parts = pieces(node.text or "", edits)
        if not tracked:
            _fill(node, "".join(parts))
            return
        _fill(node, parts[0])
        for number in reversed(range(1, len(parts), 2)):
            node.addnext(_fill(node.makeelement(node.tag), parts[number + 1]))
            self._track(node, parts[number])
        if not parts[0]:
            self._prune(node)

    def _track(self, node: Element, text: str) -> None:
        """Cut the run after `node`, and put a tracked insertion in the cut."""
        run = _parent(node)
        self._cut(node)
        added = run.makeelement(run.tag)
        if (formatting := run.find(f"{self._w}rPr")) is not None:
            added.append(deepcopy(formatting))
            for change in added[0].findall(f"{self._w}rPrChange"):
                added[0].remove(change)
        added.append(_fill(node.makeelement(node.tag), text))
        about = {"id": next(self._ids), "author": AUTHOR, "date": self._date}
        revision = run.makeelement(f"{self._w}ins", {self._w + k: v for k, v in about.items()})
        revision.append(added)
        while local_name(_parent(run)) in _EARLIER_INSERTIONS:
            self._cut(run)
            run = _parent(run)
        run.addnext(revision)

    def _cut(self, last: Element) -> None:
        """Move what follows `last` into a twin of its parent."""
        parent = _parent(last)
        twin = parent.makeelement(parent.tag)
        twin.attrib.update(parent.attrib)
        twin.extend(deepcopy(each) for each in parent.findall(f"{self._w}rPr"))
        for each in twin.iter():
            if each.get(f"{self._w}id") is not None:
                each.set(f"{self._w}id", next(self._ids))
        twin.extend(list(last.itersiblings()))
        parent.addnext(twin)

    def _prune(self, element: Element) -> None:
        """Remove an element, and the run and the revision that this leaves empty."""
        parent = _parent(element)
        parent.remove(element)
        empty = all(local_name(each) == "rPr" for each in parent)
        if empty and local_name(parent) in ("r", *_EARLIER_INSERTIONS):
            self._prune(parent)
