"""Reading the SQLite dictionary of modifier and head pairs."""

import os
import sqlite3
import threading
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from polish_cli.errors import PolishError
from polish_cli.modifiers.lexicon import PARTICLES, Entry, Lexicon

SHIPPED = Path(__file__).parent.parent / "data" / "dictionary.db"
FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"plsh", "big")

_CACHED_HEADS = 20_000
_SELECT_PAIRS = "SELECT modifier, head, count, written FROM pairs"
_COMMONEST_FIRST = "ORDER BY count DESC, written DESC, modifier, head"


class Pair(NamedTuple):
    """`modifier` includes its 的 or 地. `written` marks a pair that a model wrote for us."""

    modifier: str
    head: str
    occurrences: int
    written: bool


class Dictionary:
    """A read-only dictionary, safe to share between threads. The default is the shipped one."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or SHIPPED
        if not self.path.is_file():
            raise PolishError(f"{self.path}: no such dictionary; build one with polish index")
        self._lock = threading.Lock()
        try:
            # Not `as_uri`: SQLite refuses the host name that it gives a Windows network drive.
            uri = f"file:{quote(os.fsencode(self.path.absolute()))}?mode=ro"
            self._database = sqlite3.connect(uri, uri=True, check_same_thread=False)
        except sqlite3.Error as error:
            raise PolishError(f"{self.path}: cannot open the dictionary ({error})") from error
        if self._query("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise PolishError(f"{self.path}: not a polish dictionary")
        [(version,)] = self._query("PRAGMA user_version")
        if version != FORMAT_VERSION:
            raise PolishError(f"{self.path}: dictionary format {version} needs a newer polish")
        self.modifiers = lru_cache(_CACHED_HEADS)(self._modifiers)

    def _query(self, sql: str, *parameters: str) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise PolishError(f"{self.path}: damaged or not a dictionary ({error})") from error

    def _pairs(self, condition: str, *parameters: str) -> list[Pair]:
        rows = self._query(f"{_SELECT_PAIRS} WHERE {condition} {_COMMONEST_FIRST}", *parameters)
        return [
            Pair(modifier, head, count, bool(written)) for modifier, head, count, written in rows
        ]

    def _modifiers(self, head: str) -> list[Pair]:
        """Return the pairs of `head`, commonest first."""
        return self._pairs("head = ?", head.encode(errors="replace").decode())

    def heads(self, modifier: str) -> list[Pair]:
        """Return the pairs of a modifier, given with or without its particle, commonest first."""
        word = modifier.encode(errors="replace").decode()
        return self._pairs("modifier IN (?, ?, ?)", word, *(word + each for each in PARTICLES))

    def has(self, modifier: str, head: str) -> bool:
        """Say whether the dictionary holds this pair."""
        return any(pair.modifier == modifier for pair in self.modifiers(head))

    def check(self) -> None:
        """Read every page, and raise PolishError if one is damaged."""
        if self._query("PRAGMA quick_check(1)") != [("ok",)]:
            raise PolishError(f"{self.path}: the dictionary is damaged")

    def close(self) -> None:
        """Release the file."""
        self._database.close()

    @cached_property
    def lexicon(self) -> Lexicon:
        """The lexicon that the dictionary was built with."""
        rows = self._query("SELECT word, particles, mood, factual FROM lexicon")
        return {word: Entry(particles, mood, bool(fact)) for word, particles, mood, fact in rows}

    @cached_property
    def recognised(self) -> Lexicon:
        """Its lexicon and ours, so that no modifier of an author's is missed and gets a second."""
        return self.lexicon if self.path == SHIPPED else Dictionary().lexicon | self.lexicon
