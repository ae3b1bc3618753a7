"""Inputs of every size and format, drawn from the user's corpus."""

import csv
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import openpyxl
from formats import write_jsonl

from polish_cli.corpus.reading import read_corpus
from polish_cli.documents.fresh import as_word
from polish_cli.text.characters import HAN_CHARACTER
from polish_cli.text.essay import Essay

ESSAY = 800  # characters
_ESSAY_LENGTHS = range(ESSAY // 2, 2 * ESSAY)


def up_to(texts: Iterable[str], characters: int) -> Iterator[str]:
    """Yield texts until they have so many characters, cutting the last one short."""
    for text in texts:
        yield text[:characters]
        if (characters := characters - len(text)) <= 0:
            return


@dataclass(frozen=True)
class Texts:
    """Some texts, and a JSONL file of them."""

    path: Path
    texts: list[str]

    @property
    def characters(self) -> int:
        return sum(map(len, self.texts))

    @property
    def sentences(self) -> int:
        return sum(len(Essay(text).windows) for text in self.texts)

    def __str__(self) -> str:
        records = f"{len(self.texts):,} texts, " * (len(self.texts) > 1)
        return f"{records}{self.characters:,} characters"


class Inputs:
    """Every size is multiplied by `scale`, and is cut to what the corpus has."""

    def __init__(self, corpus: list[Path], most: int, scale: float, folder: Path) -> None:
        self.folder, self._scale, self._made = folder, scale, 0
        documents = (each.text for each in read_corpus(corpus, prose_only=True))
        self._all = list(up_to(documents, self.scaled(most, 20 * ESSAY)))
        random.Random(0).shuffle(self._all)
        self._essays = [text for text in self._all if len(text) in _ESSAY_LENGTHS] or self._all

    def scaled(self, size: int, least: int = 1) -> int:
        return max(round(size * self._scale), least)

    def new_path(self, suffix: str = "") -> Path:
        self._made += 1
        return self.folder / f"{self._made}{suffix}"

    def _saved(self, texts: Iterable[str]) -> Texts:
        saved = Texts(self.new_path(".jsonl"), list(texts))
        write_jsonl(saved.path, saved.texts)
        return saved

    def corpus(self, characters: int) -> Texts:
        return self._saved(up_to(self._all, self.scaled(characters)))

    def essays(self, characters: int) -> Texts:
        return self._saved(up_to(self._essays, self.scaled(characters)))

    def document(self, characters: int) -> Texts:
        return self._saved(["\n".join(up_to(self._essays, self.scaled(characters)))])

    def unpunctuated(self, characters: int) -> Texts:
        bare = ("".join(HAN_CHARACTER.findall(text)) for text in self._essays)
        return self._saved(["".join(up_to(bare, self.scaled(characters)))])

    def one_essay(self) -> Path:
        """Return a text file of 800 characters, whatever the scale."""
        long_enough = [text for text in self._essays if len(text) >= ESSAY] or self._essays
        path = self.new_path(".txt")
        path.write_text("".join(up_to(long_enough, ESSAY)), "utf-8")
        return path

    def in_every_format(self, essays: Texts) -> dict[str, Path]:
        """Return the same essays as a file of each kind of records, and a folder of each other."""
        paths = {"JSONL": essays.path, "CSV": self.new_path(".csv"), "XLSX": self.new_path(".xlsx")}
        # Office files cannot hold control characters.
        texts = ["".join(c for c in text if c >= " " or c == "\n") for text in essays.texts]
        rows = [[text] for text in ("text", *texts)]
        with paths["CSV"].open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append(row)
        workbook.save(paths["XLSX"])
        savers = {
            ("text files", "txt"): str.encode,
            ("Markdown files", "md"): lambda text: text.replace("\n", "\n\n").encode(),
            ("Word files", "docx"): lambda text: as_word(text, (), "essay"),
        }
        for (name, suffix), save in savers.items():
            paths[name] = self.new_path()
            paths[name].mkdir()
            for number, text in enumerate(texts):
                (paths[name] / f"{number}.{suffix}").write_bytes(save(text))
        return paths
