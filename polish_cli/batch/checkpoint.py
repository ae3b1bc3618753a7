"""The edits made so far in a long file of records, kept on disk until that file is written."""

import hashlib
import json
import sqlite3
from contextlib import suppress
from pathlib import Path
from threading import Lock

from polish_cli.edits import Edit, Result

FORMAT_VERSION = 1
# Records between writes, and so the most that a kill can cost. Shorter files leave nothing.
_INTERVAL = 50


class Checkpoint:
    """A cache beside `target`. It only saves time, so one that is damaged is as good as empty."""

    def __init__(self, target: Path, settings: str) -> None:
        name = hashlib.sha256(target.name.encode(errors="replace")).hexdigest()[:12]
        self._path = target.with_name(f".polish-{name}.partial")
        self._salt = f"{FORMAT_VERSION} {settings} "
        self._resuming = self._path.is_file()
        self._unsaved: list[tuple[bytes, str]] = []
        self._connection: sqlite3.Connection | None = None
        self._lock = Lock()

    def _key(self, text: str) -> bytes:
        return hashlib.sha256((self._salt + text).encode(errors="surrogatepass")).digest()[:16]

    def _database(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(self._path, check_same_thread=False)
            self._connection.execute("CREATE TABLE IF NOT EXISTS done (key PRIMARY KEY, edits)")
        return self._connection

    def recall(self, text: str) -> Result | None:
        """Return the result that an interrupted run had for this text."""
        if self._resuming:
            with self._lock, suppress(sqlite3.Error, ValueError):
                sql = "SELECT edits FROM done WHERE key = ?"
                for (edits,) in self._database().execute(sql, (self._key(text),)).fetchall():
                    return Result.of(text, [Edit.from_dict(each) for each in json.loads(edits)])
        return None

    def keep(self, result: Result) -> None:
        """Remember a result."""
        edits = json.dumps([edit.to_dict() for edit in result.edits], separators=(",", ":"))
        with self._lock, suppress(sqlite3.Error):
            self._unsaved.append((self._key(result.source), edits))
            if len(self._unsaved) >= _INTERVAL:
                rows, self._unsaved = self._unsaved, []
                with self._database() as database:
                    database.executemany("INSERT OR REPLACE INTO done VALUES (?, ?)", rows)

    def discard(self) -> None:
        """Remove the cache, once its file is written."""
        if self._connection is not None:
            self._connection.close()
        with suppress(OSError):
            self._path.unlink()
