"""LongLM's architecture with fresh weights and a vocabulary learnt from the dataset."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from sentencepiece import SentencePieceTrainer
from transformers import T5Config, T5ForConditionalGeneration

from polish_cli.corpus.examples import Example
from polish_cli.documents.atomic import replacing
from polish_cli.engines.longlm.tokenizer import PIECES, Tokenizer
from polish_cli.engines.longlm.weights import set_special_ids


class Shape(NamedTuple):
    """A model's size, its most pieces, and a learning rate that suits fresh weights."""

    config: dict[str, Any]
    dropout: float
    pieces: int
    learning_rate: float


SHAPES = {
    "tiny": Shape(
        {"d_model": 128, "d_ff": 384, "d_kv": 32, "num_heads": 4, "num_layers": 2},
        dropout=0.0,
        pieces=6_000,
        learning_rate=2e-3,
    ),
    # LongLM-small's shape.
    "small": Shape(
        {"d_model": 512, "d_ff": 2048, "d_kv": 64, "num_heads": 8, "num_layers": 6},
        dropout=0.1,
        pieces=32_000,
        learning_rate=5e-4,
    ),
}

_SAMPLED_SENTENCES = 40_000
_COVERAGE = 0.9995  # sentencepiece's advice for Chinese
_FULL_COVERAGE_BELOW = 2_000  # sentences; in so few, even a character seen once matters
# Attention logits: for the token one place back, and for a token that matches.
_NEIGHBOUR_BIAS, _MATCH = 10.0, 6.0
_QUIET = 0.03  # scales every other layer's output, so that it does not drown the copy


def learn_vocabulary(examples: Sequence[Example], shape: Shape, folder: Path) -> None:
    """Write a sentencepiece model with LongLM's special ids: <unk> 0, <s> 1 and </s> 2."""
    sample = examples[:: len(examples) // _SAMPLED_SENTENCES + 1]
    texts = [(each.T or each.S).encode(errors="replace").decode() for each in sample]
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_writer=model,
        # Every covered character needs a piece.
        vocab_size=max(shape.pieces, len(set("".join(texts))) + 10),
        hard_vocab_limit=False,
        character_coverage=1 if len(texts) < _FULL_COVERAGE_BELOW else _COVERAGE,
        max_sentencepiece_length=4,
        add_dummy_prefix=False,
        num_threads=1,
        minloglevel=2,
    )
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / PIECES) as temporary:
        temporary.write_bytes(model.getvalue())


def fresh_model(shape: Shape, tokenizer: Tokenizer) -> Any:
    """Return an untrained model."""
    config = T5Config(vocab_size=tokenizer.size, dropout_rate=shape.dropout, **shape.config)
    model: Any = T5ForConditionalGeneration(config)
    set_special_ids(model, tokenizer)
    _prepare_to_copy(model)
    return model


@torch.no_grad()
def _prepare_to_copy(model: Any) -> None:
    """Start from weights that already tend to copy, which is most of the task.

    T5 has no absolute positions, so it copies by finding the input token that follows the one just
    written. A short run from T5's own initial weights ends before it has discovered that.
    """
    width, head = model.config.d_model, model.config.d_kv
    half, eye = width // 2, torch.eye(width)
    # Tokens start in the first half of the width; the last columns will hold the token before.
    token, previous = eye[:head], eye[-head:]
    model.shared.weight[:, half:] = 0
    for name, weight in model.named_parameters():
        if name.endswith((".o.weight", ".wo.weight")):
            weight.mul_(_QUIET)
    looking_back = model.encoder.block[0].layer[0].SelfAttention
    looking_back.relative_attention_bias.weight[1, 0] = _NEIGHBOUR_BIAS  # one place back, head 0
    looking_back.v.weight[:head] = token
    looking_back.o.weight[:, :head] = previous.T
    copying = model.decoder.block[0].layer[1].EncDecAttention
    copying.q.weight[:half] = token.repeat(half // head, 1) * (_MATCH / head) ** 0.5
    copying.k.weight[:half] = previous.repeat(half // head, 1) * (_MATCH / head) ** 0.5
    copying.v.weight[:half] = eye[:half]
    copying.o.weight[:, :half] = eye[:, :half] * 2
