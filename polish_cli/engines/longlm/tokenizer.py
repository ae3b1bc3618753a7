"""LongLM's vocabulary, read with sentencepiece itself.

Transformers' T5Tokenizer takes id 2 for the unknown token. In LongLM that id ends the text.
"""

import json
import shutil
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from polish_cli.errors import PolishError
from polish_cli.hub import require_file

PIECES = "spiece.model"
ADDED_TOKENS = "added_tokens.json"
SENTINELS = 100
UNKNOWN = "\ufffd"

_SPACE = "▁"


class Tokenizer:
    """Turns text into ids. No text can produce a control token, whatever it spells."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        path = require_file(folder, PIECES)
        try:
            self._pieces = SentencePieceProcessor(model_proto=path.read_bytes())
        except (OSError, RuntimeError, ValueError) as error:
            raise PolishError(f"{path}: damaged, or not a sentencepiece model") from error
        self._added = _added_tokens(folder / ADDED_TOKENS)
        self._count: int = self._pieces.get_piece_size()
        self.unknown: int = self._pieces.unk_id()
        self.start, self.end = self._named("<s>", -1), self._named("</s>", -1)
        if min(self.start, self.end) < 0:
            raise PolishError(f"{path}: not LongLM's vocabulary, which has <s> and </s>")
        # Padding is always masked, so any id will serve.
        self.pad = self._named("<pad>", self.unknown)
        spare, *self.sentinels = (
            self._named(f"<extra_id_{n}>", self._count + SENTINELS - 1 - n)
            for n in range(SENTINELS)
        )
        # LongLM's pretraining numbers its sentinels from 1, which leaves number 0 free.
        self.separator = self._named("<sep>", spare)
        self._controls = {self.start, self.end, self.pad, self.separator, *self.sentinels}
        self.size = max(self._count, max(self._controls) + 1)

    def _named(self, name: str, otherwise: int) -> int:
        found: int = self._pieces.piece_to_id(name)
        return self._added.get(name, otherwise if found == self.unknown else found)

    def encode(self, text: str) -> list[int]:
        """Return the ids of `text`, with no start or end."""
        ids = self._pieces.encode(text.encode(errors="replace").decode())
        return [self.unknown if each in self._controls else each for each in ids]

    def spell(self, token: int) -> str:
        """Return a token's characters as normalised, without spaces; UNKNOWN if it is no text."""
        if token == self.unknown or token >= self._count or token in self._controls:
            return UNKNOWN
        return str(self._pieces.id_to_piece(token)).replace(_SPACE, "")

    def save(self, folder: Path) -> None:
        """Copy the vocabulary into a checkpoint."""
        for name in (PIECES, ADDED_TOKENS):
            if (self._folder / name).exists():
                shutil.copyfile(self._folder / name, folder / name)


def _added_tokens(path: Path) -> dict[str, int]:
    if not path.exists():
        return {}
    try:
        return {name: int(number) for name, number in json.loads(path.read_bytes()).items()}
    except (ValueError, TypeError, AttributeError) as error:
        raise PolishError(f"{path}: the file is damaged") from error
