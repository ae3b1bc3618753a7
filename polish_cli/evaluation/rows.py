"""What a system made of each input, and the JSONL files that hold such rows."""

import json
from collections.abc import Iterable
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from polish_cli.documents.atomic import replacing
from polish_cli.documents.text import read_text
from polish_cli.errors import PolishError
from polish_cli.evaluation.sari import tokens

# Rows are sentences or paragraphs, and aligning two texts takes quadratic time at worst.
LONGEST_TEXT = 5_000

Insertions = dict[int, str]


class Row(NamedTuple):
    """`added` and `wanted` map places in the source to what the system and the references put."""

    source: str
    output: str
    references: tuple[str, ...]
    added: Insertions
    wanted: tuple[Insertions, ...]


def read_rows(path: Path) -> list[Row]:
    """Read rows of `source`, `output` and, in all rows or none, `references`."""
    rows: list[Row] = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            rows.append(_row(line, f"{path}, line {number}"))
            if bool(rows[-1].references) != bool(rows[0].references):
                raise PolishError(f'{path}, line {number}: only some rows have "references"')
    if not rows:
        raise PolishError(f"{path}: no rows to score")
    return rows


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    """Write rows that `read_rows` can read."""
    records = ({"source": r.source, "output": r.output, "references": r.references} for r in rows)
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    with replacing(path) as temporary:
        temporary.write_bytes(lines.encode(errors="backslashreplace"))


def _row(line: str, where: str) -> Row:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise PolishError(f"{where}: not valid JSON") from error
    for key in ("source", "output"):
        if not isinstance(record, dict) or not isinstance(record.get(key), str):
            raise PolishError(f'{where}: expected an object whose "{key}" is a string')
    source, output, references = record["source"], record["output"], record.get("references", [])
    if isinstance(references, str):
        references = [references]
    if not isinstance(references, list) or not all(isinstance(each, str) for each in references):
        raise PolishError(f'{where}: "references" must be a list of strings')
    if not source.strip():
        raise PolishError(f'{where}: "source" is empty')
    if max(map(len, (source, output, *references))) > LONGEST_TEXT:
        raise PolishError(f"{where}: a text is longer than {LONGEST_TEXT:,} characters")
    wanted = tuple(_inserted(source, each) for each in references)
    return Row(source, output, tuple(references), _inserted(source, output), wanted)


def _inserted(source: str, text: str) -> Insertions:
    """Return the runs of tokens that are only inserted. Of equal readings, take the leftmost."""
    old, new = tokens(source), tokens(text)
    found, floor = {}, 0
    for kind, at, until, start, end in SequenceMatcher(None, old, new, False).get_opcodes():
        if kind == "insert":
            while at > floor and new[start - 1] == new[end - 1]:
                at, start, end = at - 1, start - 1, end - 1
            found[at] = "".join(new[start:end])
        if kind != "equal":
            floor = until + 1
    return found
