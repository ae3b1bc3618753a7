"""Turning passages into packed batches, with contrast candidates drawn on the way."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from polish_cli.corpus.examples import Example
from polish_cli.engines.builtin import encoding
from polish_cli.engines.builtin.encoding import Alphabet, Candidate
from polish_cli.modifiers.dictionary import Dictionary, Pair
from polish_cli.modifiers.lexicon import PARTICLES, Entry
from polish_cli.modifiers.parsing import TaggedSentence
from polish_cli.text.characters import is_han
from polish_cli.text.words import tag
from polish_cli.training.builtin import labels
from polish_cli.training.builtin.labels import Passage

ROW_LENGTH = 256
UNGRADED = -1
# Characters of M and N shown around a dataset sentence, at most.
_CONTEXT = 10
# How often the dictionary is hidden, so that the ranker also works with a user's small one.
_WITHOUT_DICTIONARY = 0.15
# The share of written modifiers that are also ranked against wrong ones; each costs 11 tokens.
CONTRASTED = 0.4
# What the proposer learns from a kept candidate, against 1 for a written one. Kept candidates are
# its own, so full weight would push it towards the few words that it already favours.
_KEPT_WEIGHT = {labels.KEPT: 0.1, labels.VIVID: 0.4}
_WEIGHT_PER_PLACE = 3.0
_OPPOSITE_MOOD = 0.6  # of the wrong modifiers that suit the head
_WAITING = 40  # passages to choose from when filling a row
UNSEEN_COUNT = 0.3  # what a modifier that no one wrote counts for


def from_example(example: Example, draw: random.Random) -> Passage:
    """Make a passage of a dataset example, with a little of its neighbours."""
    before = example.M[len(example.M) - min(draw.randint(0, _CONTEXT), len(example.M)) :]
    after = example.N[: draw.randint(0, _CONTEXT // 2)]
    written = [
        Candidate(len(before) + each.offset, word + each.particle)
        for each in example.modifiers
        for word in each.words
    ]
    span = (len(before), len(before) + len(example.S))
    return Passage(before + example.S + after, span, written, by_author=True)


@dataclass
class Batch:
    """Rows of packed passages, flattened. Every index below counts tokens from the first row."""

    ids: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)
    segments: list[int] = field(default_factory=list)
    places: list[tuple[int, int, bool]] = field(default_factory=list)  # gap, view, is a place
    modifiers: list[tuple[int, int, float]] = field(default_factory=list)  # gap, modifier, weight
    # gap, first token, last token, grade, whether someone wrote it (or UNGRADED)
    candidates: list[tuple[int, int, int, int, int]] = field(default_factory=list)
    features: list[list[float]] = field(default_factory=list)
    leniencies: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class _Prepared:
    passage: Passage
    parse: TaggedSentence
    candidates: list[tuple[Candidate, int, int]]
    length: int


class Batcher:
    """Packs passages into rows of ROW_LENGTH tokens."""

    def __init__(
        self,
        characters: str,
        vocabulary: Sequence[str],
        dictionary: Dictionary,
        counts: Counter[str],
    ) -> None:
        self._alphabet = Alphabet(characters)
        self._numbers = {modifier: number for number, modifier in enumerate(vocabulary)}
        self._dictionary = dictionary
        self._pools = {}
        for particle in PARTICLES:
            pool = [modifier for modifier in vocabulary if modifier[-1] == particle]
            self._pools[particle] = (
                pool,
                list(accumulate(counts[each] + UNSEEN_COUNT for each in pool)),
            )

    def batches(self, passages: Iterable[Passage], rows: int, seed: int) -> Iterator[Batch]:
        """Yield batches of `rows` rows, filling each row from the next few passages."""
        draw = random.Random(seed)
        stream = (self._prepare(each, draw) for each in passages)
        waiting: list[_Prepared] = []
        while True:
            batch = Batch()
            for row in range(1, rows + 1):
                while len(waiting) < _WAITING and (following := next(stream, None)):
                    waiting.append(following)
                for prepared in list(waiting):
                    if len(batch.ids) + prepared.length <= row * ROW_LENGTH:
                        self._add(batch, prepared, draw)
                        waiting.remove(prepared)
                padding = row * ROW_LENGTH - len(batch.ids)
                for column in (batch.ids, batch.positions, batch.owners, batch.segments):
                    column += [0] * padding
            if not batch.places:
                return
            yield batch

    def _prepare(self, passage: Passage, draw: random.Random) -> _Prepared:
        parse = TaggedSentence(tag(passage.text))
        wanted = [(each, grade, UNGRADED) for each, grade in passage.grades.items()]
        draw.shuffle(wanted)
        written = draw.sample(passage.written, len(passage.written))
        for each in {each.offset: each for each in written}.values():
            if each not in passage.grades and draw.random() < CONTRASTED:
                wanted.append((each, UNGRADED, 1))
                wanted += [
                    (wrong, UNGRADED, 0) for wrong in self._wrong(passage, parse, each, draw)
                ]
        length = len(passage.text) + 2
        chosen = []
        for entry in wanted:
            if length + len(entry[0].modifier) <= ROW_LENGTH:
                chosen.append(entry)
                length += len(entry[0].modifier)
        return _Prepared(passage, parse, chosen, length)

    def _wrong(
        self, passage: Passage, parse: TaggedSentence, right: Candidate, draw: random.Random
    ) -> list[Candidate]:
        """Draw a common modifier, and one that suits the head but, if possible, not the mood."""
        particle = right.modifier[-1]
        pool, weights = self._pools[particle]
        wrong = draw.choices(pool, cum_weights=weights) if pool else []
        pairs = self._pairs(parse, right)
        others = [pair.modifier for pair in pairs if pair.modifier[-1] == particle]
        mood = self._mood(right.modifier)
        opposite = [each for each in others if mood and self._mood(each) == -mood]
        if others:
            wrong.append(
                draw.choice(opposite if opposite and draw.random() < _OPPOSITE_MOOD else others)
            )
        candidates = (Candidate(right.offset, each) for each in wrong)
        return [each for each in candidates if each not in (*passage.written, *passage.grades)]

    def _mood(self, modifier: str) -> int:
        return self._dictionary.lexicon.get(modifier[:-1], Entry()).mood

    def _pairs(self, parse: TaggedSentence, candidate: Candidate) -> list[Pair]:
        head = parse.head(candidate.offset, candidate.modifier[-1])
        return self._dictionary.modifiers(head.text) if head else []

    def _add(self, batch: Batch, prepared: _Prepared, draw: random.Random) -> None:
        passage, base = prepared.passage, len(batch.ids)
        candidates = [candidate for candidate, *_ in prepared.candidates]
        for tokens in (self._alphabet.text(passage.text), self._alphabet.candidates(candidates)):
            batch.ids += tokens.ids
            batch.positions += tokens.positions
            batch.owners += tokens.owners
        batch.segments += [base + 1] * prepared.length
        self._add_targets(batch, passage, base)
        hidden = draw.random() < _WITHOUT_DICTIONARY
        first = base + len(passage.text) + 2
        for candidate, grade, authored in prepared.candidates:
            pairs = [] if hidden else self._pairs(prepared.parse, candidate)
            pair = next((each for each in pairs if each.modifier == candidate.modifier), None)
            if pair and passage.by_author and authored == 1:
                # The dictionary counted this very sentence, which would give the answer away.
                pair = pair._replace(occurrences=max(pair.occurrences - 1, 0))
            last = first + len(candidate.modifier) - 1
            batch.candidates.append((base + candidate.offset, first, last, grade, authored))
            lexicon = self._dictionary.lexicon
            batch.features.append(encoding.features(passage.text, candidate, pair, lexicon))
            batch.leniencies.append(passage.leniency)
            first = last + 1

    def _add_targets(self, batch: Batch, passage: Passage, base: int) -> None:
        weights = {each: _KEPT_WEIGHT[grade] for each, grade in passage.grades.items() if grade}
        weights |= dict.fromkeys(passage.written, 1.0)
        totals: dict[int, float] = {}
        for (offset, _), weight in weights.items():
            totals[offset] = totals.get(offset, 0) + weight
        view = encoding.AUTHOR_PLACE if passage.by_author else encoding.EDITOR_PLACE
        if passage.partial:
            gaps = sorted({each.offset for each in passage.grades})
        else:
            gaps = [offset for offset in range(*passage.span) if is_han(passage.text[offset])]
        batch.places += [(base + offset, view, offset in totals) for offset in gaps]
        for (offset, modifier), weight in weights.items():
            if modifier in self._numbers:
                share = weight * min(_WEIGHT_PER_PLACE / totals[offset], 1)
                batch.modifiers.append((base + offset, self._numbers[modifier], share))
