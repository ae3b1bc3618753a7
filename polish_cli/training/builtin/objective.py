"""The losses of one batch."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from polish_cli.engines.builtin import encoding
from polish_cli.engines.builtin.encoding import Alphabet
from polish_cli.modifiers.lexicon import ADVERBIAL, LONGEST_WORD
from polish_cli.training.builtin import labels
from polish_cli.training.builtin.batches import ROW_LENGTH, UNGRADED, Batch
from polish_cli.training.builtin.network import Network

# Each loss is summed over the batch and weighted; `keep` is what the product is judged by.
WEIGHTS = {
    "author place": 2.0,
    "editor place": 1.0,
    "modifier": 0.6,
    "keep": 1.0,
    "vivid": 0.6,
    "authored": 0.4,
    "margin": 0.3,
}
_MARGIN = 1.0
_HIDDEN = -1e4


class Objective(nn.Module):
    """Wraps a network for training.

    A modifier's output vector gets a part computed from its characters' pretrained embeddings, so
    that rare modifiers learn from similar ones. `merge` folds that part into the network.
    """

    spelling: Tensor

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        alphabet = Alphabet(network.alphabet)
        words = [alphabet.ids(each[:-1])[:LONGEST_WORD] for each in network.vocabulary]
        table = network.encoder.characters.weight.detach()
        means = torch.stack([table[ids].mean(0) for ids in words])
        spelling = functional.layer_norm(means - means.mean(0), means.shape[1:])
        adverbial = torch.tensor([[4.0 * (each[-1] == ADVERBIAL)] for each in network.vocabulary])
        self.register_buffer("spelling", torch.cat([spelling, adverbial], 1) / 32, persistent=False)
        width = network.proposer.modifiers.in_features
        self.from_spelling = nn.Linear(self.spelling.shape[1], width, bias=False)
        nn.init.zeros_(self.from_spelling.weight)

    def merge(self) -> Network:
        """Return the network, complete in itself."""
        with torch.no_grad():
            self.network.proposer.modifiers.weight += self.from_spelling(self.spelling)
            self.from_spelling.weight.zero_()
        return self.network

    def forward(self, batch: Batch, dtype: torch.dtype) -> dict[str, tuple[Tensor, float]]:
        """Return each loss's sum and the number of items behind it."""
        device = self.spelling.device
        ids, positions, owners, segments = (
            torch.tensor(column, device=device).view(-1, ROW_LENGTH)
            for column in (batch.ids, batch.positions, batch.owners, batch.segments)
        )
        sees = (owners[:, None] == 0) | (owners[:, None] == owners[:, :, None])
        sees &= segments[:, None] == segments[:, :, None]
        mask = torch.where(sees, 0.0, _HIDDEN)[:, None].to(dtype)
        hidden = self.network.encoder(ids, positions, (owners > 0).long(), mask)[0].flatten(0, 1)
        gaps = torch.cat([hidden, hidden.roll(-1, 0)], dim=1)
        gap, view, is_place = torch.tensor(batch.places, device=device).T
        logits = self.network.proposer.place(gaps)[gap, view]
        views = {
            "author place": view == encoding.AUTHOR_PLACE,
            "editor place": view == encoding.EDITOR_PLACE,
        }
        losses = {name: _binary(logits[each], is_place[each]) for name, each in views.items()}
        if batch.modifiers:
            losses["modifier"] = self._modifier_loss(batch, gaps)
        if batch.candidates:
            losses |= self._ranking_losses(batch, hidden, gaps)
        return losses

    def _modifier_loss(self, batch: Batch, gaps: Tensor) -> tuple[Tensor, float]:
        gap, target, weight = torch.tensor(batch.modifiers, device=gaps.device).T
        proposer = self.network.proposer
        query = proposer.query(gaps[gap.long()])
        logits = proposer.modifiers(query) + query @ self.from_spelling.weight @ self.spelling.T
        losses = functional.cross_entropy(logits.float(), target.long(), reduction="none")
        return (losses * weight).sum(), float(weight.sum())

    def _ranking_losses(
        self, batch: Batch, hidden: Tensor, gaps: Tensor
    ) -> dict[str, tuple[Tensor, float]]:
        gap, first, last, grade, authored = torch.tensor(batch.candidates, device=gaps.device).T
        tokens = torch.arange(len(hidden), device=gaps.device)
        pool = ((tokens >= first[:, None]) & (tokens <= last[:, None])) / (last - first + 1)[
            :, None
        ]
        extra = torch.tensor(batch.features, device=gaps.device)
        logits = self.network.ranker(pool @ hidden, hidden[last], gaps[gap], extra).float()
        lenient = logits + torch.tensor(batch.leniencies, device=gaps.device)[:, None]
        graded, contrasted = grade != UNGRADED, authored != UNGRADED
        # Of two candidates for one gap, the better graded should lead by a margin.
        better = (gap[:, None] == gap) & (grade[:, None] > grade) & graded
        merit = logits[:, encoding.KEPT]
        shortfall = functional.relu(_MARGIN - (merit[:, None] - merit))[better]
        return {
            "keep": _binary(lenient[graded, encoding.KEPT], grade[graded] >= labels.KEPT),
            "vivid": _binary(lenient[graded, encoding.VIVID], grade[graded] == labels.VIVID),
            "authored": _binary(logits[contrasted, encoding.AUTHORED], authored[contrasted]),
            "margin": (shortfall.sum(), len(shortfall)),
        }


def _binary(logits: Tensor, targets: Tensor) -> tuple[Tensor, float]:
    loss = functional.binary_cross_entropy_with_logits
    return loss(logits.float(), targets.float(), reduction="sum"), len(targets)
