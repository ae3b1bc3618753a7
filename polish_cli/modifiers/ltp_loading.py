"""Loading an LTP model, with the checks that LTP's own loader leaves out.

`ltp.LTP()` prints to standard output, cuts a path at @, cannot reach the hub with a current
huggingface_hub, and accepts missing weights in silence. So its parts are assembled here.
"""

import json
from pathlib import Path
from typing import Any

import torch
from ltp.nerual import LTP
from transformers import AutoTokenizer

from polish_cli.errors import PolishError
from polish_cli.hub import first_line, model_folder, require_file, silence_transformers

TASKS = ["cws", "pos", "dep"]

_FILES = ("*.json", "vocab.txt", "pytorch_model.bin")
_CONSTRUCTOR = "_ltp_target_"
_OWN_CODE = "ltp_core.models."


def load_ltp(name: str) -> Any:
    """Return LTP's pipeline for a folder or hub id."""
    silence_transformers()
    folder = model_folder(name, _FILES)
    config = _read_config(require_file(folder, "config.json"))
    weights = require_file(folder, "pytorch_model.bin")
    require_file(folder, "tokenizer.json", "vocab.txt")
    try:
        pipeline = LTP(config=config)
        tokenizer = AutoTokenizer.from_pretrained(folder, config=pipeline.model.backbone.config)
    except Exception as error:  # LTP and the tokenizer library raise plain Exceptions.
        raise PolishError(f"{folder}: not a usable LTP model ({first_line(error)})") from error
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise PolishError(f"{folder}: the tokenizer has no vocabulary")
    if not pipeline.supported_tasks.issuperset(TASKS):
        raise PolishError(f"{folder}: this LTP model has no dependency parser; try LTP/small")
    try:
        state = torch.load(weights, map_location="cpu", weights_only=True)
        # Not strict: older models hold a position_ids buffer that is no longer wanted.
        missing = pipeline.model.load_state_dict(state, strict=False).missing_keys
    except Exception as error:  # A cut-off file fails in many ways.
        raise PolishError(
            f"{weights}: cannot be loaded; it may be half downloaded ({first_line(error)})"
        ) from error
    if missing:
        raise PolishError(f"{weights}: {len(missing)} weights are missing, such as {missing[0]}")
    if not hasattr(tokenizer, "batch_encode_plus"):  # LTP calls it; Transformers 5 dropped it.
        tokenizer.batch_encode_plus = tokenizer.__call__
    pipeline.tokenizer = tokenizer
    return pipeline.eval()


def _read_config(path: Path) -> dict[str, Any]:
    def checked(part: dict[str, Any]) -> dict[str, Any]:
        # LTP imports and calls whatever the file names.
        if not str(part.get(_CONSTRUCTOR, _OWN_CODE)).startswith(_OWN_CODE):
            raise PolishError(f"{path}: names code outside LTP ({part[_CONSTRUCTOR]})")
        return part

    try:
        config: dict[str, Any] = json.loads(path.read_bytes(), object_hook=checked)
        is_neural = config["nerual"]
    except (ValueError, KeyError, TypeError) as error:
        raise PolishError(f"{path}: damaged, or not the configuration of an LTP model") from error
    if not is_neural:
        raise PolishError(f"{path.parent}: a legacy model has no dependency parser; try LTP/small")
    return config
