"""Blind rating sheets (section 5.4), and the key that says whose each row is."""

import csv
import io
import json
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from polish_cli.corpus.examples import Example
from polish_cli.corpus.reading import digest
from polish_cli.documents.atomic import replacing
from polish_cli.documents.delimited import no_formula
from polish_cli.documents.text import read_text
from polish_cli.errors import PolishError

FORMAT_VERSION = 1
# The paper's Table 4.
SCALES = {"fluency": range(3), "correctness": range(3), "engagingness": range(1, 6)}

_HEADINGS = {aspect: f"{aspect} ({scale[0]}-{scale[-1]})" for aspect, scale in SCALES.items()}

Ratings = dict[str, dict[str, int]]  # by row id, then by aspect


class Key(NamedTuple):
    """For each system, the ids of its rows, in the order of the inputs."""

    rows: dict[str, list[str]]
    signatures: dict[str, str]


def key_path(sheet: Path) -> Path:
    """Return where a sheet's key is written."""
    return sheet.with_suffix(".key.json")


def write_sheet(
    path: Path,
    inputs: Sequence[Example],
    outputs: Mapping[str, Sequence[str]],
    signatures: dict[str, str],
) -> int:
    """Write the sheet and its key, and return the number of rows. Equal outputs share a row."""
    # The ids are tied to the content, so that another sheet's key cannot be taken for this one's.
    stamp = f"{digest(json.dumps(outputs)):016x}"
    draw = random.Random(stamp)
    rows: list[list[str]] = []
    ids: dict[str, list[str]] = defaultdict(list)
    for number, example in enumerate(inputs):
        texts = list(dict.fromkeys(each[number] for each in outputs.values()))
        draw.shuffle(texts)
        named = {text: f"r{stamp[:6]}-{len(rows) + n + 1}" for n, text in enumerate(texts)}
        rows += [[name, example.M, example.S, example.N, text] for text, name in named.items()]
        for system, each in outputs.items():
            ids[system].append(named[each[number]])
    key = {"format_version": FORMAT_VERSION, **Key(ids, signatures)._asdict()}
    with replacing(path) as sheet_file, replacing(key_path(path)) as key_file:
        key_file.write_text(json.dumps(key, indent=2) + "\n", "utf-8")
        # Excel needs the BOM to read UTF-8.
        with sheet_file.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "before", "source", "after", "output", *_HEADINGS.values()])
            writer.writerows([*map(no_formula, row), *[""] * len(SCALES)] for row in rows)
    return len(rows)


def read_key(path: Path) -> Key:
    """Read a sheet's key."""
    try:
        about = json.loads(read_text(path))
        if about["format_version"] != FORMAT_VERSION:
            raise PolishError(f"{path}: key format {about['format_version']} needs a newer polish")
        rows = {system: [str(each) for each in ids] for system, ids in about["rows"].items()}
        [count] = {len(ids) for ids in rows.values()}
        if not count:
            raise ValueError("no rows")
        return Key(rows, {system: about["signatures"][system] for system in rows})
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise PolishError(f"{path}: not the key of a rating sheet") from error


def read_ratings(path: Path, key: Key) -> Ratings:
    """Read one rater's sheet. Its rows and columns may be in any order, but must all be there."""
    expected = {name for ids in key.rows.values() for name in ids}
    ratings: Ratings = {}
    for record in _records(path):
        name = record["id"]
        if name not in expected:
            raise PolishError(f"{path}: row {name!r} is not in the key; is it another sheet's?")
        if name in ratings:
            raise PolishError(f"{path}: row {name} appears twice")
        ratings[name] = {each: _score(record[each], each, f"{path}, row {name}") for each in SCALES}
    if missing := sorted(expected - ratings.keys()):
        raise PolishError(f"{path}: {len(missing)} rows are missing, such as {missing[0]}")
    return ratings


def _records(path: Path) -> list[dict[str, str]]:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise PolishError(f"{path}: save the sheet as CSV")
    text = read_text(path).lstrip()
    try:
        # Spreadsheets separate with commas, semicolons or tabs, depending on their locale.
        delimiter = csv.Sniffer().sniff(text.partition("\n")[0], ",;\t").delimiter
        headings, *rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    except (csv.Error, ValueError) as error:
        raise PolishError(f"{path}: not a CSV rating sheet ({error})") from error
    names = [heading.partition("(")[0].strip().lower() for heading in headings]
    for column in ("id", *SCALES):
        if column not in names:
            raise PolishError(f"{path}: the sheet has no {column} column")
    return [
        defaultdict(str, zip(names, map(str.strip, row), strict=False))
        for row in rows
        if "".join(row).strip()
    ]


def _score(cell: str, aspect: str, where: str) -> int:
    scale = SCALES[aspect]
    try:
        return scale[scale.index(float(cell))]  # type: ignore[arg-type]
    except ValueError as error:
        raise PolishError(
            f"{where}: {aspect} is {cell or 'blank'}, "
            f"not a whole number from {scale[0]} to {scale[-1]}"
        ) from error
