"""Make sheets of a model's own candidates for grading, and turn the answers into labels.

    python models/labelling.py sheets CORPUS... -o work --count 8 --seed 1
    python models/labelling.py collect work models/labels/round-3.jsonl.xz

A labeller follows briefs/graded.md, or for --blank sheets briefs/written.md, and answers
work/N.sheet.txt in work/N.answers.txt.
Sheets quote the corpus, so they stay outside the repository; labels only point at it.
"""

import json
import lzma
import math
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Annotated, Any

import typer

from polish_cli import Amount, Polisher
from polish_cli.corpus.reading import Document, read_corpus
from polish_cli.engines.base import Suggestion
from polish_cli.modifiers.places import Draft
from polish_cli.text.essay import Essay
from polish_cli.training.builtin.labels import KEPT, REJECTED, VIVID, excerpt

ROUNDS = sorted((Path(__file__).parent / "labels").glob("round-*.jsonl.xz"))
MARKS = "①②③④⑤"
SHEET_SIZE = 150
SHORTEST, LONGEST = 70, 140
PASSAGES_PER_DOCUMENT = 6
# Real drafts are plainer than published essays, so this share loses its author's modifiers.
STRIPPED = 0.25
# Mostly the best-scored gaps are graded, since those decide what users see; noise adds others.
NOISE = 0.15
MODIFIER = re.compile(r"\w{2,5}[的地]")

Row = dict[str, Any]
app = typer.Typer(help=__doc__, add_completion=False)


def _passages(document: Document, polisher: Polisher, draw: random.Random) -> Iterator[Row]:
    essay = Essay(document.text)
    draft = Draft(essay, polisher.engine.dictionary.lexicon)
    first = 0
    for last, sentence in enumerate(draft.sentences):
        start = essay.source_offset(draft.sentences[first].window.start)
        end = essay.source_offset(sentence.window.end - 1) + 1
        if end - start < SHORTEST:
            continue
        members, first = draft.sentences[first : last + 1], last + 1
        if end - start > LONGEST or document.text.count("“", start, end) > 1:
            continue
        deleted = [
            [essay.source_offset(each.window.start + m.start + n) for n in (0, m.end - m.start)]
            for each in members
            for m in each.modifiers
            if m.removable
        ] * (draw.random() < STRIPPED)
        text = excerpt(document.text, start, end, deleted)
        yield {
            "document": document.name,
            "start": start,
            "end": end,
            "deleted": deleted,
            "text": text,
        }


def _with_candidates(row: Row, polisher: Polisher, least: float, draw: random.Random) -> Row:
    essay = Essay(row["text"])
    draft = Draft(essay, polisher.engine.dictionary.lexicon)
    gaps: dict[int, list[Suggestion]] = defaultdict(list)
    for each in polisher.engine.suggest(draft, polisher.options):
        gaps[essay.source_offset(each.offset)].append(each)
    promise = {gap: max(each.score for each in offers) for gap, offers in gaps.items()}
    noisy = {gap: each + NOISE * draw.random() for gap, each in promise.items() if each >= least}
    best = sorted(noisy, key=lambda gap: -noisy[gap])[: len(MARKS) - 1]
    offers = [
        [gap, draw.sample([each.modifier for each in gaps[gap]], len(gaps[gap]))]
        for gap in sorted(best)
    ]
    return {**row, "offers": offers}


def _labelled() -> set[tuple[str, int]]:
    lines = (line for path in ROUNDS for line in lzma.decompress(path.read_bytes()).splitlines())
    return {(row["document"], row["start"]) for row in map(json.loads, lines)}


def _item(number: int, row: Row) -> str:
    text = row["text"].replace("\n", "¶").replace("\t", " ")
    for mark, (offset, _) in reversed(list(zip(MARKS, row["offers"], strict=False))):
        text = text[:offset] + mark + text[offset:]
    offers = (mark + " ".join(each) for mark, (_, each) in zip(MARKS, row["offers"], strict=False))
    return f"{number}\t{text}\n" + (f"\t{' '.join(offers)}\n" if row["offers"] else "")


@app.command()
def sheets(
    corpus: list[Path],
    folder: Annotated[Path, typer.Option("-o")],
    count: int = 8,
    seed: int = 0,
    model: Path | None = None,
    amount: Amount = Amount.NORMAL,
    least: Annotated[float, typer.Option(help="Skip gaps whose best score is lower.")] = 0,
    blank: Annotated[bool, typer.Option(help="Show no candidates, for briefs/written.md.")] = False,
) -> None:
    """Write `count` sheets, and beside each the key that `collect` needs."""
    draw = random.Random(seed)
    polisher = Polisher(model=model, amount=amount)
    documents = list(read_corpus(corpus))
    draw.shuffle(documents)
    done = _labelled()
    found = (
        [row for row in _passages(each, polisher, draw) if (each.name, row["start"]) not in done]
        for each in documents
    )
    chosen = (r for each in found for r in draw.sample(each, min(len(each), PASSAGES_PER_DOCUMENT)))
    offered = (_with_candidates(row, polisher, least, draw) for row in chosen)
    rows = ({**r, "offers": []} for r in chosen) if blank else (r for r in offered if r["offers"])
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        if not (batch := list(islice(rows, SHEET_SIZE))):
            raise SystemExit(f"the corpus ran out after {number} sheets")
        (folder / f"{number}.key.json").write_text(json.dumps(batch), "utf-8")
        sheet = "".join(_item(*each) for each in enumerate(batch))
        (folder / f"{number}.sheet.txt").write_text(sheet, "utf-8")


def read_answer(row: Row, kept: str, own: str) -> Row:
    """Return the label for one answered item."""
    answers = {mark: " ".join(re.findall(f"{mark}([^{MARKS}]*)", kept)).split() for mark in MARKS}
    graded = [
        [offset, each, VIVID if f"{each}*" in words else KEPT if each in words else REJECTED]
        for words, (offset, modifiers) in zip(answers.values(), row["offers"], strict=False)
        for each in modifiers
    ]
    written = []
    for place in own.split():
        modifiers, _, anchor = re.sub(f"[{MARKS}*]", "", place).replace("¶", "\n").partition(">")
        if len(anchor) > 1 and row["text"].count(anchor) == 1:
            offset = row["text"].index(anchor)
            written += [[offset, each] for each in modifiers.split("/") if MODIFIER.fullmatch(each)]
    pointer = {key: row[key] for key in ("document", "start", "end", "deleted")}
    return {**pointer, "written": written, "graded": graded}


def _answers(path: Path) -> Iterator[Row]:
    rows = json.loads(path.with_name(path.name.replace("answers.txt", "key.json")).read_bytes())
    for line in path.read_text("utf-8").splitlines():
        number, kept, *own = (*line.split("\t"), "")
        if number.isdigit() and kept:
            row = rows[int(number)]
            yield read_answer(row, kept, " ".join(own) if row["offers"] else kept)


def _odds_of_keeping(rows: list[Row]) -> float:
    kept = [grade >= KEPT for row in rows for *_, grade in row["graded"]]
    return math.log((kept.count(True) + 1) / (kept.count(False) + 1))


@app.command()
def collect(folder: Path, labels: Path) -> None:
    """Write the labels of every answered sheet.

    Sheets are random samples of one pool, so one that kept more had a more lenient labeller.
    """
    answered = [list(_answers(path)) for path in sorted(folder.glob("*.answers.txt"))]
    usual = mean(map(_odds_of_keeping, answered))
    with lzma.open(labels, "wt", encoding="utf-8") as output:
        for rows in answered:
            # Scaled up, since a shift moves the share less when most candidates are clear cases.
            leniency = round(1.5 * (_odds_of_keeping(rows) - usual), 2)
            for row in rows:
                output.write(json.dumps({**row, "leniency": leniency}, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    app()
