"""The paper's examples (section 3), and the dataset folder that holds them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from polish_cli.errors import PolishError
from polish_cli.modifiers.extraction import Modifier

FORMAT_VERSION = 1
MANIFEST = "dataset.json"
DICTIONARY = "dictionary.db"
TRAIN, VALIDATION, TEST_AUTO, TEST_REAL = SPLITS = ("train", "validation", "test-auto", "test-real")


@dataclass(frozen=True)
class Deleted:
    """A modifier deleted from T. Inserting `text` at `offset` in S puts it back.

    `words` and `particle` are its tidy form: 缓缓 and 缓缓的, before a verb, are both 缓缓 + 地.
    """

    offset: int
    text: str
    head: str
    words: tuple[str, ...]
    particle: str


@dataclass(frozen=True)
class Example:
    """S between M and N. T is the author's sentence; in Test-Real it is None and S is untouched."""

    document: str
    M: str
    S: str
    N: str
    T: str | None
    modifiers: tuple[Deleted, ...] = ()

    def to_json(self) -> str:
        """Return the example as a line of its split's file."""
        return json.dumps(self, default=vars, ensure_ascii=False) + "\n"


def strip(sentence: str, modifiers: Sequence[Modifier]) -> tuple[str, tuple[Deleted, ...]]:
    """Delete `modifiers`, which are in order, from their sentence."""
    kept, cursor = "", 0
    deleted = []
    for each in modifiers:
        kept += sentence[cursor : each.start]
        cursor = each.end
        text = sentence[each.start : each.end]
        deleted.append(Deleted(len(kept), text, each.head.text, each.words, each.particle))
    return kept + sentence[cursor:], tuple(deleted)


def read_split(folder: Path, split: str) -> Iterator[Example]:
    """Yield the examples of one split of a dataset folder."""
    path = folder / f"{split}.jsonl"
    try:
        version = json.loads((folder / MANIFEST).read_bytes())["format_version"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise PolishError(f"{folder}: not a dataset; build one with polish dataset") from error
    if version != FORMAT_VERSION:
        raise PolishError(f"{folder}: dataset format {version} needs a newer polish")
    try:
        with path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield _parse(line, f"{path}, line {number}")
    except OSError as error:
        raise PolishError(f"{path}: {error.strerror}") from error


def _parse(line: bytes, where: str) -> Example:
    try:
        row = json.loads(line)
        modifiers = tuple(
            Deleted(
                each["offset"], each["text"], each["head"], tuple(each["words"]), each["particle"]
            )
            for each in row["modifiers"]
        )
        example = Example(row["document"], row["M"], row["S"], row["N"], row["T"], modifiers)
        texts = (example.M, example.S, example.N, example.T or "")
        if not all(isinstance(text, str) for text in texts):
            raise TypeError("M, S, N and T must be strings")
        if not all(0 <= each.offset < len(example.S) for each in modifiers):
            raise ValueError("an offset lies outside S")
    except KeyError as error:
        raise PolishError(f"{where}: the example has no {error}") from error
    except (ValueError, TypeError) as error:
        raise PolishError(f"{where}: malformed example ({error})") from error
    return example
