"""How text and candidates become the network's inputs, in training and in use alike."""

import math
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from polish_cli.modifiers.dictionary import Pair
from polish_cli.modifiers.lexicon import ADVERBIAL, Entry, Lexicon

PADDING, UNKNOWN, START, BREAK = range(4)
RESERVED_IDS = 4
POSITIONS = 256
# The text starts here, so that a candidate before its first character has positions to take.
FIRST_POSITION = 6
LONGEST_TEXT = POSITIONS - FIRST_POSITION - 1
FEATURES = 10
# The proposer's two views of a gap, and the ranker's three of a candidate.
AUTHOR_PLACE, EDITOR_PLACE = range(2)
KEPT, VIVID, AUTHORED = range(3)

# The pretrained vocabulary lacks these marks.
_STAND_INS = str.maketrans("“”‘’…—―", "\"\"''.--")
_NEARBY = 12


class Candidate(NamedTuple):
    """A modifier, with its particle, for the gap before `offset`."""

    offset: int
    modifier: str


class Tokens(NamedTuple):
    """`owners` is 0 for the text and n for the nth candidate's characters."""

    ids: list[int]
    positions: list[int]
    owners: list[int]


class Alphabet:
    """One token a character, so that offsets never shift and no text acts as a control token."""

    def __init__(self, characters: str) -> None:
        self.characters = characters
        self._ids = {each: number for number, each in enumerate(characters, RESERVED_IDS)}
        self._ids["\n"] = BREAK

    def _id(self, character: str) -> int:
        if character in self._ids:
            return self._ids[character]
        plain = unicodedata.normalize("NFKC", character.translate(_STAND_INS)).lower()
        return self._ids.get(plain, UNKNOWN)

    def ids(self, text: str) -> list[int]:
        """Return the id of each character."""
        return [self._id(character) for character in text]

    def text(self, text: str) -> Tokens:
        """Encode a passage. The gap before `text[n]` lies between tokens n and n + 1."""
        positions = [0, *range(FIRST_POSITION, FIRST_POSITION + len(text) + 1)]
        return Tokens([START, *self.ids(text), BREAK], positions, [0] * len(positions))

    def candidates(self, candidates: Sequence[Candidate]) -> Tokens:
        """Encode candidates, each at the positions just before its gap."""
        tokens = Tokens([], [], [])
        for number, (offset, modifier) in enumerate(candidates, 1):
            end = FIRST_POSITION + offset
            tokens.ids.extend(self.ids(modifier))
            tokens.positions.extend(max(each, 1) for each in range(end - len(modifier), end))
            tokens.owners.extend([number] * len(modifier))
        return tokens


def features(text: str, candidate: Candidate, pair: Pair | None, lexicon: Lexicon) -> list[float]:
    """Describe a candidate by what the network cannot read: counts, overlap and the lexicon."""
    word = candidate.modifier[:-1]
    entry = lexicon.get(word, Entry())
    letters = set(word)
    nearby = text[max(candidate.offset - _NEARBY, 0) : candidate.offset + _NEARBY]
    occurrences = pair.occurrences if pair else 0
    return [
        math.log1p(occurrences) / 2,
        occurrences > 0,
        bool(pair and pair.written),
        sum(each in nearby for each in letters) / len(letters),
        sum(each in text for each in letters) / len(letters),
        entry.mood > 0,
        entry.mood < 0,
        entry.factual,
        candidate.modifier[-1] == ADVERBIAL,
        min(len(word), 4) / 2 - 1,
    ]
