"""T5's decoder, one token at a time, for several beams of several inputs.

Transformers' `generate` keeps a copy of the input's keys and values for every beam, and reorders
them at every step. Here an input's beams share one copy and attend to it as one block of queries.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence


class Stepper:
    """Holds the caches of one batch. Tokens and logits are shaped (inputs, beams, ...)."""

    def __init__(self, model: Any, sources: Sequence[Sequence[int]]) -> None:
        self._model = model
        rows = [torch.tensor(source, device=model.device) for source in sources]
        mask = pad_sequence([torch.ones_like(row) for row in rows], True)
        encoded = model.encoder(
            input_ids=pad_sequence(rows, True, model.config.pad_token_id), attention_mask=mask
        ).last_hidden_state
        self._mask = mask.bool()[:, None, None]
        self._read = [
            self._keys_and_values(block.layer[1].EncDecAttention, encoded)
            for block in model.decoder.block
        ]
        self._written: list[Tensor | None] = [None] * len(self._read)
        self._length = 0

    def _heads(self, states: Tensor) -> Tensor:
        return states.view(*states.shape[:2], self._model.config.num_heads, -1).transpose(1, 2)

    def _keys_and_values(self, attention: Any, states: Tensor) -> Tensor:
        return torch.stack([self._heads(attention.k(states)), self._heads(attention.v(states))])

    def _attend(self, layer: Any, queries: Tensor, memory: Tensor, bias: Tensor) -> Tensor:
        heads = self._heads(layer.q(queries))
        mixed = scaled_dot_product_attention(heads, memory[0], memory[1], bias, scale=1)
        output: Tensor = layer.o(mixed.transpose(1, 2).flatten(2))
        return output

    def step(self, tokens: Tensor) -> Tensor:
        """Take each beam's newest token and return the logits of the next."""
        decoder, config = self._model.decoder, self._model.config
        first = decoder.block[0].layer[0].SelfAttention
        bias = first.compute_bias(1, self._length + 1, past_seen_tokens=self._length)
        self._length += 1
        hidden = decoder.embed_tokens(tokens)
        for number, block in enumerate(decoder.block):
            own, cross, feed_forward = block.layer
            beams = own.layer_norm(hidden).flatten(0, 1)[:, None]
            written = self._keys_and_values(own.SelfAttention, beams)
            if (earlier := self._written[number]) is not None:
                written = torch.cat([earlier, written], 3)
            self._written[number] = written
            hidden = hidden + self._attend(own.SelfAttention, beams, written, bias).view_as(hidden)
            hidden = hidden + self._attend(
                cross.EncDecAttention, cross.layer_norm(hidden), self._read[number], self._mask
            )
            hidden = feed_forward(hidden)
        hidden = decoder.final_layer_norm(hidden)
        if config.scale_decoder_outputs:
            hidden = hidden * config.d_model**-0.5
        logits: Tensor = self._model.lm_head(hidden)
        return logits

    def follow(self, inputs: Tensor, beams: Tensor) -> None:
        """Keep only `inputs`, and continue `beams`, which count through the whole last batch."""
        for number, written in enumerate(self._written):
            if written is not None:
                self._written[number] = written.index_select(1, beams)
            if len(inputs) < len(self._mask):
                self._read[number] = self._read[number].index_select(1, inputs)
        self._mask = self._mask[inputs]
