"""Finding heads with LTP's dependency parser, as the paper does."""

import re
import threading
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from polish_cli.modifiers.lexicon import ADVERBIAL, ATTRIBUTIVE, PARTICLES
from polish_cli.modifiers.ltp_loading import TASKS, load_ltp
from polish_cli.modifiers.parsing import Parse
from polish_cli.options import ParserName
from polish_cli.text.characters import COMMAS, FULL_STOPS, INVISIBLE
from polish_cli.text.words import Word

# LTP reads 510 word pieces and glues the rest to the last word. A character makes at most three.
_LONGEST = 170
_BATCH = 32
_PIECE = re.compile(
    rf".{{1,{_LONGEST}}}\Z|.{{0,{_LONGEST - 1}}}[{COMMAS}{FULL_STOPS}]|.{{{_LONGEST}}}", re.DOTALL
)
_SURROGATE = re.compile("[\ud800-\udfff]")
# LTP joins these to the word before them.
_TRAILING = re.compile(rf"[\s\0{INVISIBLE}]+\Z")
_RELATION = {ATTRIBUTIVE: "ATT", ADVERBIAL: "ADV"}
# LTP's tags where jieba's differ. Any other passes through.
_JIEBA_TAG = {"nd": "f", "nh": "nr", "ni": "nt", "nl": "s", "nt": "t", "wp": "x", "ws": "eng"}


@dataclass(frozen=True)
class Tree:
    """`heads[n]` is the index of word n's head, or None at a root; `labels[n]` names that arc."""

    words: list[Word]
    heads: list[int | None]
    labels: list[str]

    def extend(
        self, start: int, words: Sequence[str], tags: Sequence[str], arcs: dict[str, list[int]]
    ) -> None:
        """Add LTP's output for words that begin at offset `start`."""
        first = len(self.words)
        for text, tag in zip(words, tags, strict=True):
            bare = _TRAILING.sub("", text) or text
            self.words.append(Word(bare, _JIEBA_TAG.get(tag, tag), start, start + len(bare)))
            start += len(text)
        self.heads.extend(first + head - 1 if head else None for head in arcs["head"])
        self.labels.extend(map(str, arcs["label"]))

    def head(self, end: int, particle: str) -> Word | None:
        """Follow the ATT or ADV arc of the modifier that ends, with any particle, at `end`."""
        index = bisect_right(self.words, end - 1, key=lambda word: word.start) - 1
        if index < 0 or self.words[index].end != end:
            return None
        if self.words[index].text in PARTICLES:
            if self.labels[index] != "RAD":
                return None
            index = self._above(index)
        # In 高大而挺拔的, the first word carries the arc and the second is joined to it.
        while self.labels[index] == "COO" and self._above(index) != index:
            index = self._above(index)
        head = self.words[self._above(index)]
        return head if self.labels[index] == _RELATION[particle] and head.start >= end else None

    def _above(self, index: int) -> int:
        head = self.heads[index]
        return index if head is None else head


class LtpParser:
    """Parses on the CPU, so that a dataset is the same wherever it is built."""

    def __init__(self, model: str) -> None:
        self._pipeline = load_ltp(model)
        folder = Path(model).expanduser()
        self.name = f"{ParserName.LTP}:{folder.resolve() if folder.is_dir() else model}"
        self._busy = threading.Lock()

    def parse(self, sentences: Sequence[str]) -> list[Parse]:
        """Parse any text. A very long sentence is cut at commas, and a blank one has no words."""
        trees = [Tree([], [], []) for _ in sentences]
        with self._busy:  # The tokenizer changes its own settings as it runs.
            pieces = [
                (tree, *piece)
                for tree, sentence in zip(trees, sentences, strict=True)
                for piece in self._pieces(sentence)
            ]
            for first in range(0, len(pieces), _BATCH):
                batch = pieces[first : first + _BATCH]
                output = self._pipeline.pipeline([text for *_, text in batch], tasks=TASKS)
                parsed = zip(batch, output.cws, output.pos, output.dep, strict=True)
                for (tree, end, _), words, tags, arcs in parsed:
                    # LTP drops leading blanks, so offsets are counted back from the end.
                    tree.extend(end - sum(map(len, words)), words, tags, arcs)
        return list(trees)

    def _pieces(self, sentence: str) -> Iterator[tuple[int, str]]:
        for match in _PIECE.finditer(_SURROGATE.sub("\ufffd", sentence)):
            if self._pipeline.tokenizer.tokenize(match[0]):
                yield match.end(), match[0]
