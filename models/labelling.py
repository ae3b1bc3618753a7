"""Make sheets of a model's own candidates for scoring, and turn the answers into labels.

    python models/labelling.py sheets CORPUS... -o work --count 8 --seed 1
    python models/labelling.py collect CORPUS... work -o models/labels/scored-9.jsonl.xz

A labeller follows briefs/scored.md, and answers work/N.sheet.txt in work/N.answers.txt.
Sheets quote the corpus, so they stay outside the repository; labels only point at it.
"""

import json
import lzma
import math
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path
from statistics import mean
from typing import Annotated, Any, NamedTuple

import typer

from polish_cli import Polisher
from polish_cli.corpus.reading import Document, read_corpus
from polish_cli.modifiers.places import Draft
from polish_cli.text.characters import CLAUSE_END, Span
from polish_cli.text.essay import Essay
from polish_cli.training.builtin.labels import KEPT, REJECTED, VIVID, excerpt

LABELS = Path(__file__).parent / "labels"
SHEET_SIZE, CANDIDATES = 500, 5
# The least and most characters of context, which ends at a clause's end if it can.
BEFORE, AFTER = (32, 58), (16, 36)
LONGEST_PASSAGE, MOST_GAPS = 160, 4  # so that a passage and its candidates fit one training row
MODIFIER = re.compile(r"\w{2,5}[的地]")
# Blind raters keep six in ten of the candidates marked 2, and nearly all of those marked higher.
GRADES = dict.fromkeys("ercmwp", REJECTED) | {"2": KEPT, "3": VIVID, "4": VIVID}
# These grades come this much more readily than those of briefs/graded.md, in log-odds.
LENIENCY = 0.6

app = typer.Typer(help=__doc__, add_completion=False)


class Gap(NamedTuple):
    """One line of a sheet. `offset` counts into the document less its `deleted` spans."""

    document: str
    offset: int
    deleted: list[Span]
    modifiers: list[str]

    def text(self, documents: dict[str, str]) -> str:
        """Return the text that the labeller sees."""
        whole = documents[self.document]
        return excerpt(whole, 0, len(whole), self.deleted)

    def source(self, offset: int) -> int:
        """Return where an offset lies in the whole document."""
        for start, end in self.deleted:
            offset += (end - start) * (start < offset)
        return offset


class Answer(NamedTuple):
    """A gap's grades, and the labeller's own modifiers for it."""

    gap: Gap
    grades: dict[str, int]
    written: list[str]


def _context(text: str, offset: int) -> Span:
    earliest, latest = max(offset - BEFORE[1], 0), min(offset + AFTER[1], len(text))
    starts = [each.end() for each in CLAUSE_END.finditer(text, earliest, offset - BEFORE[0])]
    ending = CLAUSE_END.search(text, offset + AFTER[0], latest)
    return max(starts, default=earliest), ending.end() if ending else latest


def _labelled() -> dict[str, list[range]]:
    spans = defaultdict(list)
    for path in LABELS.glob("*.jsonl.xz"):
        for row in map(json.loads, lzma.decompress(path.read_bytes()).splitlines()):
            if row.get("graded"):
                spans[row["document"]].append(range(row["start"], row["end"]))
    return spans


def _removable(text: str, polisher: Polisher) -> list[Span]:
    essay = Essay(text)
    return [
        (essay.source_offset(base + each.start), essay.source_offset(base + each.end - 1) + 1)
        for sentence in Draft(essay, polisher.engine.dictionary.lexicon).sentences
        for base in [sentence.window.start]
        for each in sentence.modifiers
        if each.removable
    ]


def _gaps(document: Document, polisher: Polisher, least: float, strip: bool) -> Iterator[Gap]:
    deleted = _removable(document.text, polisher) if strip else []
    essay = Essay(excerpt(document.text, 0, len(document.text), deleted))
    draft = Draft(essay, polisher.engine.dictionary.lexicon)
    suggestions = polisher.engine.suggest(draft, polisher.options)
    ordered = sorted(suggestions, key=lambda each: (each.offset, -each.score))
    for offset, offers in groupby(ordered, key=lambda each: each.offset):
        best = list(islice(offers, CANDIDATES))
        if best[0].score >= least:
            hidden_order = sorted(each.modifier for each in best)
            yield Gap(document.name, essay.source_offset(offset), deleted, hidden_order)


def _line(number: int, gap: Gap, text: str) -> str:
    start, end = _context(text, gap.offset)
    shown = f"{text[start : gap.offset]}【{'/'.join(gap.modifiers)}】{text[gap.offset : end]}"
    return f"{number}\t{' '.join(shown.split())}\n"


@app.command()
def sheets(
    corpus: list[Path],
    folder: Annotated[Path, typer.Option("-o")],
    count: int = 8,
    seed: int = 0,
    model: Path | None = None,
    least: Annotated[float, typer.Option(help="Skip gaps whose best score is lower.")] = 0.48,
    strip: Annotated[bool, typer.Option(help="Delete the authors' modifiers first.")] = False,
) -> None:
    """Write `count` sheets on ungraded or stripped text, each with the key for `collect`."""
    polisher = Polisher(model=model)
    documents = list(read_corpus(corpus))
    random.Random(seed).shuffle(documents)
    texts = {each.name: each.text for each in documents}
    done = _labelled()
    gaps = (
        gap
        for document in documents
        for gap in _gaps(document, polisher, least, strip)
        if strip or not any(gap.offset in span for span in done[gap.document])
    )
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        if not (batch := list(islice(gaps, SHEET_SIZE))):
            raise SystemExit(f"the corpus ran out after {number} sheets")
        (folder / f"{number}.key.json").write_text(json.dumps(batch), "utf-8")
        lines = (_line(n, gap, gap.text(texts)) for n, gap in enumerate(batch))
        (folder / f"{number}.sheet.txt").write_text("".join(lines), "utf-8")


def _answers(path: Path) -> Iterator[Answer]:
    key = json.loads(path.with_name(path.name.replace("answers.txt", "key.json")).read_bytes())
    for number, *words in filter(None, map(str.split, path.read_text("utf-8").splitlines())):
        if number.isdigit():
            gap = Gap(*key[int(number)])
            marks = {each[:-1]: each[-1] for each in words if each[-1] in GRADES}
            grades = {each: GRADES[marks[each]] for each in gap.modifiers if each in marks}
            own = [each[1:] for each in words if each[0] == "+" and MODIFIER.fullmatch(each[1:])]
            if grades:
                yield Answer(gap, grades, own)


def _passages(answers: list[Answer], texts: dict[str, str]) -> Iterator[dict[str, Any]]:
    """Give neighbouring gaps one passage, so that training reads their text once."""
    groups: list[tuple[int, int, list[Answer]]] = []
    for answer in sorted(answers, key=lambda each: each.gap):
        start, end = _context(answer.gap.text(texts), answer.gap.offset)
        first, last, members = groups[-1] if groups else (0, 0, [])
        follows = members and members[0].gap.document == answer.gap.document and start <= last
        if follows and len(members) < MOST_GAPS and end - first <= LONGEST_PASSAGE:
            groups[-1] = first, end, [*members, answer]
        else:
            groups.append((start, end, [answer]))
    for start, end, members in groups:
        gap = members[0].gap
        first, last = gap.source(start), gap.source(end)
        yield {
            "document": gap.document,
            "start": first,
            "end": last,
            "deleted": [span for span in gap.deleted if first <= span[0] < last],
            "written": [[each.gap.offset - start, own] for each in members for own in each.written],
            "graded": [[e.gap.offset - start, *pair] for e in members for pair in e.grades.items()],
            "partial": True,
        }


def _generosity(answers: list[Answer]) -> float:
    """Return the log-odds of reaching a grade, averaged over the two that keep."""
    grades = [grade for each in answers for grade in each.grades.values()]
    reaching = [sum(grade >= least for grade in grades) for least in (KEPT, VIVID)]
    return mean(math.log((count + 1) / (len(grades) - count + 1)) for count in reaching)


@app.command()
def collect(corpus: list[Path], folder: Path, labels: Annotated[Path, typer.Option("-o")]) -> None:
    """Write the labels of every answered sheet.

    Sheets are random samples of one pool, so one that kept more had a more lenient labeller.
    """
    texts = {each.name: each.text for each in read_corpus(corpus)}
    answered = [list(_answers(path)) for path in sorted(folder.glob("*.answers.txt"))]
    usual = mean(map(_generosity, answered))
    with lzma.open(labels, "wt", encoding="utf-8") as output:
        for answers in answered:
            # Scaled up, since a shift moves the share less when many candidates are clear cases.
            leniency = round(LENIENCY + 1.2 * (_generosity(answers) - usual), 2)
            for row in _passages(answers, texts):
                output.write(json.dumps({**row, "leniency": leniency}, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    app()
