"""Training examples, with retrieved phrases drawn afresh for every epoch (section 4.2)."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import Dataset

from polish_cli.corpus.examples import Example
from polish_cli.engines.longlm.prompts import Format
from polish_cli.modifiers.retrieval import SAMPLED, BareHead, Phrase, Retriever
from polish_cli.text.essay import Window

DROP_UNMODIFIED = 0.75  # p1
DROP_MODIFIED, SAMPLE_BLINDLY, INCLUDE_TRUTH = 0.25, 0.25, 0.5  # p2, p3 and p4
IGNORED = -100  # the label that the loss leaves out

_PARSED_TOGETHER = 64

Row = dict[str, list[int]]


def draw_phrases(head: BareHead, truths: Sequence[str], draw: random.Random) -> list[Phrase]:
    """Draw one head's phrases. `truths` holds the modifiers that the target gives it."""
    chance = draw.random()
    if chance < (DROP_MODIFIED if truths else DROP_UNMODIFIED):
        return []
    phrases = head.sample(draw)
    if not truths or chance < DROP_MODIFIED + SAMPLE_BLINDLY:
        return phrases
    truth = Phrase(draw.choice(truths), head.word.text)
    phrases = [each for each in phrases if each != truth][: SAMPLED - 1]
    phrases.insert(draw.randint(0, len(phrases)), truth)
    return phrases


def true_modifiers(example: Example, head: BareHead) -> list[str]:
    """Return the modifiers that were deleted from this occurrence of the head."""
    return [
        word + each.particle
        for each in example.modifiers
        if each.head == head.word.text and example.S.find(each.head, each.offset) == head.word.start
        for word in each.words
    ]


class Examples(Dataset[Row]):
    """One split as token ids. Without `augmented`, phrases are drawn as they are in use."""

    def __init__(
        self,
        examples: Sequence[Example],
        form: Format,
        retriever: Retriever | None,
        seed: int,
        augmented: bool,
    ) -> None:
        self.epoch = 0
        self._examples = examples
        self._format = form
        self._retriever = retriever
        self._seed = seed
        self._augmented = augmented
        self._heads: dict[int, list[list[BareHead]]] = {}

    def __len__(self) -> int:
        return len(self._examples)

    def __getitem__(self, index: int) -> Row:
        example = self._examples[index]
        window = Window(example.M, example.S, example.N, 0)
        source = self._format.source(window, self.phrases(index))
        return {"input_ids": source, "labels": self._format.target(example)}

    def phrases(self, index: int) -> list[list[Phrase]]:
        """Return an example's phrases, which depend only on the seed, the epoch and the index."""
        example = self._examples[index]
        draw = random.Random(f"{self._seed} {self.epoch} {index}")
        return [
            draw_phrases(head, true_modifiers(example, head), draw)
            if self._augmented
            else head.sample(draw)
            for head in self._bare_heads(index)
        ]

    def _bare_heads(self, index: int) -> list[BareHead]:
        if self._retriever is None:
            return []
        # Fixed blocks: a neural parser's answer can depend on what shares its batch.
        block, place = divmod(index, _PARSED_TOGETHER)
        if block not in self._heads:
            together = self._examples[index - place : index - place + _PARSED_TOGETHER]
            self._heads[block] = self._retriever.bare_heads([each.S for each in together])
        return self._heads[block][place]


@dataclass(frozen=True)
class Collator:
    """Pads a batch, keeping the padding out of attention and out of the loss."""

    pad: int

    def __call__(self, rows: Sequence[Row]) -> dict[str, torch.Tensor]:
        sources = [torch.tensor(row["input_ids"]) for row in rows]
        labels = [torch.tensor(row["labels"]) for row in rows]
        return {
            "input_ids": pad_sequence(sources, True, self.pad),
            "attention_mask": pad_sequence([torch.ones_like(each) for each in sources], True),
            "labels": pad_sequence(labels, True, IGNORED),
        }
