"""Loading LongLM's weights, and refusing any that would be partly random."""

import json
from pathlib import Path
from typing import Any

import torch
from transformers import T5ForConditionalGeneration

from polish_cli.engines.longlm.tokenizer import Tokenizer
from polish_cli.errors import PolishError
from polish_cli.hub import first_line, require_file, silence_transformers

CONFIG = "config.json"
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_INDEXES = tuple(f"{name}.index.json" for name in _WEIGHTS)


def load_model(folder: Path, tokenizer: Tokenizer, dtype: torch.dtype) -> Any:
    """Return the folder's T5 model in `dtype`, with its special ids set from the vocabulary."""
    silence_transformers()
    config = require_file(folder, CONFIG)
    try:
        kind = json.loads(config.read_bytes()).get("model_type", "t5")
    except (ValueError, AttributeError) as error:
        raise PolishError(f"{config}: the file is damaged") from error
    if kind != "t5":
        raise PolishError(f"{folder}: a {kind} model, not LongLM, which is a T5")
    weights = require_file(folder, *_WEIGHTS, *_INDEXES)
    try:
        loaded: Any = T5ForConditionalGeneration.from_pretrained(
            folder, dtype=dtype, output_loading_info=True, ignore_mismatched_sizes=True
        )
    except Exception as error:  # Each weight format has errors of its own.
        raise PolishError(
            f"{weights}: cannot be loaded; it may be half downloaded ({first_line(error)})"
        ) from error
    model, report = loaded
    strays = [key for key in report["unexpected_keys"] if ".block." in key]
    mismatched = [key for key, *_ in report["mismatched_keys"]]
    if wrong := sorted([*report["missing_keys"], *mismatched, *strays]):
        raise PolishError(
            f"{weights}: {len(wrong)} weights are missing or do not fit {CONFIG}, "
            f"such as {wrong[0]}"
        )
    if tokenizer.size > model.config.vocab_size:
        raise PolishError(
            f"{folder}: the vocabulary has {tokenizer.size} tokens with its sentinels, "
            f"but the model only {model.config.vocab_size}"
        )
    set_special_ids(model, tokenizer)
    return model


def set_special_ids(model: Any, tokenizer: Tokenizer) -> None:
    """Start the decoder with <s>, as LongLM's pretraining did, whatever config.json says."""
    for config in (model.config, model.generation_config):
        config.decoder_start_token_id = tokenizer.start
        config.eos_token_id = tokenizer.end
        config.pad_token_id = tokenizer.pad
