"""Reading labels, which point at corpus passages and never quote them (see models/labels)."""

import json
import lzma
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from polish_cli.corpus.dataset import split_of
from polish_cli.corpus.examples import TRAIN
from polish_cli.corpus.reading import read_corpus
from polish_cli.engines.builtin.encoding import LONGEST_TEXT, Candidate
from polish_cli.errors import PolishError
from polish_cli.modifiers.lexicon import PARTICLES
from polish_cli.text.characters import Span

REJECTED, KEPT, VIVID = range(3)


@dataclass(frozen=True)
class Passage:
    """A text with what is known about the gaps inside `span`; the rest is context.

    `written` are insertions that someone wrote: the author if `by_author`, else a labeller.
    """

    text: str
    span: Span
    written: list[Candidate]
    grades: dict[Candidate, int] = field(default_factory=dict)
    by_author: bool = False
    held_out: bool = False
    rated: bool = False  # graded by a blind rater, who saw this one insertion alone
    partial: bool = False  # nothing is known about the gaps that have no grades
    leniency: float = 0  # how much more readily its labeller kept things than most, in log-odds


def read_labels(paths: Iterable[Path], corpus: Iterable[Path]) -> list[Passage]:
    """Read label files or folders. Passages outside the training split are marked as held out."""
    documents = {document.name: document.text for document in read_corpus(corpus)}
    passages = []
    for path in _files(paths):
        try:
            with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as lines:
                rows = list(lines)
        except (OSError, EOFError, lzma.LZMAError) as error:
            raise PolishError(f"{path}: cannot read the labels ({error})") from error
        for number, line in enumerate(rows, 1):
            try:
                row = json.loads(line)
                if "text" not in row and row["document"] not in documents:
                    raise ValueError(f"no document {row['document']} in --corpus")
                passages.append(_passage(row, documents))
            except (ValueError, KeyError, TypeError) as error:
                raise PolishError(f"{path}, line {number}: bad label: {error}") from error
    return passages


def _files(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        yield from sorted(path.glob("*.jsonl*")) if path.is_dir() else [path]


def excerpt(document: str, start: int, end: int, deleted: Iterable[Iterable[int]]) -> str:
    """Return the text that a label points at: a span of the document, less the deleted spans."""
    edges = [start, *(edge for span in deleted for edge in span), end]
    return "".join(document[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))


def _passage(row: dict[str, Any], documents: Mapping[str, str]) -> Passage:
    document = row["text"] if "text" in row else documents[row["document"]]
    start, end = row.get("start", 0), row.get("end", len(document))
    body = excerpt(document, start, end, row.get("deleted", []))
    context = row.get("context", 0)
    before = document[max(start - context, 0) : start]

    if len(body) + 2 * context > LONGEST_TEXT:
        raise ValueError(f"the passage is over {LONGEST_TEXT} characters")
    if any(grade not in (REJECTED, KEPT, VIVID) for *_, grade in row.get("graded", [])):
        raise ValueError("a grade must be 0, 1 or 2")

    def candidate(offset: int, modifier: str) -> Candidate:
        if not 0 <= offset < len(body):
            raise ValueError(f"offset {offset} lies outside the passage")
        if len(modifier) < 2 or modifier[-1] not in PARTICLES:
            raise ValueError(f"{modifier} is not a word with 的 or 地")
        return Candidate(len(before) + offset, modifier)

    return Passage(
        text=before + body + document[end : end + context],
        span=(len(before), len(before) + len(body)),
        written=[candidate(*each) for each in row.get("written", [])],
        grades={candidate(offset, word): grade for offset, word, grade in row.get("graded", [])},
        held_out=split_of(document) != TRAIN,
        rated=row.get("rated", False),
        partial=row.get("partial", False),
        leniency=row.get("leniency", 0),
    )
