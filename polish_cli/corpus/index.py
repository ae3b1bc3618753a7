"""Building a dictionary from a corpus."""

import shutil
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from polish_cli.corpus.reading import Document, digest
from polish_cli.corpus.workers import analysed
from polish_cli.documents.atomic import replacing
from polish_cli.errors import PolishError
from polish_cli.modifiers.dictionary import APPLICATION_ID, FORMAT_VERSION, Dictionary
from polish_cli.modifiers.extraction import Extractor, Modifier
from polish_cli.modifiers.lexicon import Lexicon
from polish_cli.text.essay import Essay

if TYPE_CHECKING:
    from sqlite_utils import Database

Pairs = list[tuple[str, str]]  # (head, modifier)

_ADD_WORD = "REPLACE INTO lexicon (word, particles, mood, factual) VALUES (?, ?, ?, ?)"
_ADD_PAIR = """
    INSERT INTO pairs (head, modifier, count, written) VALUES (?, ?, ?, ?)
    ON CONFLICT DO UPDATE
    SET count = count + excluded.count, written = max(written, excluded.written)
"""


@dataclass
class IndexReport:
    """What one run read and added."""

    documents: int = 0
    repeated: int = 0
    occurrences: int = 0
    pairs: int = 0


class DictionaryWriter:
    """Counts pairs for a dictionary that `writing_dictionary` has opened."""

    def __init__(self, database: "Database") -> None:
        self.report = IndexReport()
        self._database = database
        self._counts: Counter[tuple[str, str]] = Counter()

    def admit(self, document: Document) -> bool:
        """Record a document; return False if the dictionary has already counted it."""
        key = digest(document.text) >> 1  # SQLite's integers are signed.
        sql = "INSERT OR IGNORE INTO documents (digest) VALUES (?)"
        is_new = self._database.conn.execute(sql, (key,)).rowcount == 1
        self.report.documents += is_new
        self.report.repeated += not is_new
        return is_new

    def count(self, pairs: Pairs) -> None:
        """Count one occurrence of each pair."""
        self._counts.update(pairs)

    def add_written(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Add (head, modifier) pairs that a model wrote, marked as such and with no count."""
        self._database.conn.executemany(_ADD_PAIR, ((*pair, 0, 1) for pair in pairs))

    def finish(self) -> None:
        """Store the counts."""
        rows = ((*pair, count, 0) for pair, count in sorted(self._counts.items()))
        self._database.conn.executemany(_ADD_PAIR, rows)
        self.report.occurrences = self._counts.total()
        self.report.pairs = self._database.table("pairs").count


@contextmanager
def writing_dictionary(
    path: Path, lexicon: Lexicon, base: Path | None = None
) -> Iterator[DictionaryWriter]:
    """Build a dictionary, starting from a copy of `base`. `path` changes only on success."""
    from sqlite_utils import Database  # Slow to import, and of no use to the workers.

    if base:
        with closing(Dictionary(base)) as existing:
            existing.check()
    with replacing(path) as temporary:
        if base:
            shutil.copyfile(base, temporary)
        try:
            with closing(Database(temporary)) as database:
                # The file is thrown away after any failure, so it needs no journal.
                database.execute("PRAGMA journal_mode = OFF")
                if not base:
                    _create_tables(database)
                writer = DictionaryWriter(database)
                with database.conn:
                    words = ((word, *entry) for word, entry in lexicon.items())
                    database.conn.executemany(_ADD_WORD, words)
                    yield writer
                    writer.finish()
                database.vacuum()
        except sqlite3.Error as error:
            raise PolishError(f"{path}: cannot write the dictionary ({error})") from error


def _create_tables(database: "Database") -> None:
    database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    pairs = {"head": str, "modifier": str, "count": int, "written": int}
    database.create_table("pairs", pairs, pk=("head", "modifier"), not_null=set(pairs))
    lexicon = {"word": str, "particles": str, "mood": int, "factual": int}
    database.create_table("lexicon", lexicon, pk="word")
    database.create_table("documents", {"digest": int}, pk="digest")


def pairs_of(modifiers: Iterable[Modifier]) -> Pairs:
    """Pair each modifier's words with its head, unless that may be a person's name."""
    return [
        (modifier.head.text, word + modifier.particle)
        for modifier in modifiers
        if not modifier.head.may_be_name
        for word in modifier.words
    ]


def _pairs_in(document: Document, extractor: Extractor) -> Pairs:
    sentences = [window.sentence for window in Essay(document.text).windows]
    return pairs_of(chain.from_iterable(extractor.extract(sentences)))


def build_index(
    documents: Iterable[Document], extractor: Extractor, path: Path, base: Path | None = None
) -> IndexReport:
    """Count the pairs of every document that `base` has not seen, and write them to `path`."""
    with (
        writing_dictionary(path, extractor.lexicon, base) as writer,
        closing(analysed(_pairs_in, filter(writer.admit, documents), extractor)) as found,
    ):
        for pairs in found:
            writer.count(pairs)
    return writer.report
