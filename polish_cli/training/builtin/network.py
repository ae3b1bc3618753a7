"""The network: a BERT encoder, a proposer on its gaps and a ranker on appended candidates."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from polish_cli.engines.builtin.encoding import FEATURES, POSITIONS

_HEAD_WIDTH = 256


@dataclass(frozen=True)
class Shape:
    """The sizes that a saved model records."""

    characters: int
    modifiers: int
    layers: int
    width: int
    heads: int
    inner: int


class Layer(nn.Module):
    """One BERT layer, which can also attend to the keys and values of an earlier run."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.scale = (shape.width // shape.heads) ** -0.5
        self.qkv = nn.Linear(shape.width, 3 * shape.width)
        self.mix = nn.Linear(shape.width, shape.width)
        self.mix_norm = nn.LayerNorm(shape.width, eps=1e-12)
        self.up = nn.Linear(shape.width, shape.inner)
        self.down = nn.Linear(shape.inner, shape.width)
        self.down_norm = nn.LayerNorm(shape.width, eps=1e-12)

    def forward(self, hidden: Tensor, mask: Tensor, past: Tensor | None) -> tuple[Tensor, Tensor]:
        """Return hidden states and, given a past, the keys and values to add to it."""
        rows, length, width = hidden.shape
        qkv = self.qkv(hidden).view(rows, length, 3, self.heads, -1)
        query, key, value = (part.transpose(1, 2) for part in qkv.unbind(2))
        present = qkv  # Unused in training, where stacking would only cost time.
        if past is not None:
            present = torch.stack([key, value])
            key, value = torch.cat([past, present], dim=3).unbind(0)
        # Spelt out because, on a CPU and at these lengths, the fused kernel is slower.
        attended = ((query * self.scale) @ key.transpose(2, 3) + mask).softmax(-1) @ value
        mixed = self.mix(attended.transpose(1, 2).reshape(rows, length, width))
        hidden = self.mix_norm(hidden + mixed)
        return self.down_norm(hidden + self.down(functional.gelu(self.up(hidden)))), present


class Encoder(nn.Module):
    """Reads text and candidates. Text never attends to candidates, so it can be read first."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.characters = nn.Embedding(shape.characters, shape.width)
        self.positions = nn.Embedding(POSITIONS, shape.width)
        self.kinds = nn.Embedding(2, shape.width)
        self.frozen_layers = shape.layers // 3
        self.norm = nn.LayerNorm(shape.width, eps=1e-12)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))

    def forward(
        self, ids: Tensor, positions: Tensor, kinds: Tensor, mask: Tensor, *past: Tensor
    ) -> tuple[Tensor, ...]:
        """Return the hidden states, then each layer's keys and values. `mask` is additive."""
        hidden = self.norm(self.characters(ids) + self.positions(positions)).to(mask.dtype)
        presents = []
        for number, layer in enumerate(self.layers):
            if number == self.frozen_layers:
                # Candidates are marked only here, so that no gradient has to go lower.
                hidden = hidden + self.kinds(kinds).to(mask.dtype)
            hidden, present = layer(hidden, mask, past[number] if past else None)
            presents.append(present)
        return hidden, *presents


class Proposer(nn.Module):
    """For each gap: would an author or an editor put a modifier here, and which?"""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.place = nn.Sequential(
            nn.Linear(2 * shape.width, _HEAD_WIDTH), nn.GELU(), nn.Linear(_HEAD_WIDTH, 2)
        )
        self.query = nn.Sequential(
            nn.Linear(2 * shape.width, _HEAD_WIDTH), nn.GELU(), nn.LayerNorm(_HEAD_WIDTH)
        )
        self.modifiers = nn.Linear(_HEAD_WIDTH, shape.modifiers)
        nn.init.zeros_(self.modifiers.weight)

    def forward(self, gaps: Tensor) -> tuple[Tensor, Tensor]:
        """Return place logits and modifier logits. A gap is its two neighbours' hidden states."""
        return self.place(gaps), self.modifiers(self.query(gaps))


class Ranker(nn.Module):
    """For each candidate: would a reader keep it, find it vivid, or have written it?"""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.read = nn.Linear(4 * shape.width, _HEAD_WIDTH)
        self.extra = nn.Linear(FEATURES, _HEAD_WIDTH)
        self.judge = nn.Linear(_HEAD_WIDTH, 3)

    def forward(self, words: Tensor, particles: Tensor, gaps: Tensor, extra: Tensor) -> Tensor:
        """`words` is the mean of each candidate's hidden states, and `particles` its last one."""
        read = self.read(torch.cat([words, particles, gaps], dim=1))
        logits: Tensor = self.judge(functional.gelu(read + self.extra(extra)))
        return logits


class Network(nn.Module):
    """The three parts, and the vocabularies that their rows stand for."""

    def __init__(self, shape: Shape, characters: str, modifiers: list[str]) -> None:
        super().__init__()
        self.shape = shape
        self.alphabet = characters
        self.vocabulary = modifiers
        self.encoder = Encoder(shape)
        self.proposer = Proposer(shape)
        self.ranker = Ranker(shape)
