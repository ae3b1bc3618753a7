"""Starting a network from a pretrained Chinese BERT."""

from collections.abc import Iterable
from typing import Any

import torch
from transformers import AutoTokenizer, BertModel

from polish_cli.engines.builtin.encoding import FIRST_POSITION, POSITIONS
from polish_cli.errors import PolishError
from polish_cli.hub import first_line, model_folder, silence_transformers
from polish_cli.training.builtin.network import Network, Shape

# Six layers ranked as well as twelve, and with this alphabet they fit 50 MiB as int8.
LAYERS = 6
ALPHABET_SIZE = 5600

_RESERVED = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
_LAYER_PARTS = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}


def from_bert(name: str, characters: Iterable[str], modifiers: list[str]) -> Network:
    """Take BERT's first layers, and its embeddings of `characters`, most needed first."""
    silence_transformers()
    folder = model_folder(name, ["*.json", "vocab.txt", "model.safetensors"])
    try:
        numbers = AutoTokenizer.from_pretrained(folder).get_vocab()
        loaded: Any = BertModel.from_pretrained(
            folder, add_pooling_layer=False, output_loading_info=True
        )
    except Exception as error:  # Each file has a reader with errors of its own.
        raise PolishError(f"{name}: cannot load a BERT model ({first_line(error)})") from error
    bert, report = loaded
    if report["missing_keys"] or not all(token in numbers for token in (*_RESERVED, "的")):
        raise PolishError(f"{name}: not a complete Chinese BERT model")
    alphabet = "".join(
        [each for each in dict.fromkeys(characters) if each in numbers][:ALPHABET_SIZE]
    )
    rows = [numbers[token] for token in (*_RESERVED, *alphabet)]
    config, source = bert.config, bert.state_dict()
    shape = Shape(
        characters=len(rows),
        modifiers=len(modifiers),
        layers=min(LAYERS, config.num_hidden_layers),
        width=config.hidden_size,
        heads=config.num_attention_heads,
        inner=config.intermediate_size,
    )
    # The text's first character keeps the position that it had in pretraining.
    positions = (torch.arange(POSITIONS) - FIRST_POSITION + 1).clamp(min=1)
    positions[0] = 0
    weights = {
        "characters.weight": source["embeddings.word_embeddings.weight"][rows],
        "positions.weight": source["embeddings.position_embeddings.weight"][positions]
        + source["embeddings.token_type_embeddings.weight"][0],
        "kinds.weight": torch.randn(2, shape.width) * torch.tensor([[0.0], [0.1]]),
    }
    for kind in ("weight", "bias"):
        weights[f"norm.{kind}"] = source[f"embeddings.LayerNorm.{kind}"]
        for number in range(shape.layers):
            ours, theirs = f"layers.{number}", f"encoder.layer.{number}"
            parts = (f"{theirs}.attention.self.{each}.{kind}" for each in ("query", "key", "value"))
            weights[f"{ours}.qkv.{kind}"] = torch.cat([source[part] for part in parts])
            for own, their in _LAYER_PARTS.items():
                weights[f"{ours}.{own}.{kind}"] = source[f"{theirs}.{their}.{kind}"]
    network = Network(shape, alphabet, modifiers)
    network.encoder.load_state_dict(weights)
    return network
