"""Writing a network as int8 ONNX, and reading one back to go on training."""

import io
import json
import logging
import warnings
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from polish_cli.documents.atomic import replacing
from polish_cli.engines.builtin import MANIFEST, model
from polish_cli.engines.builtin.encoding import FEATURES
from polish_cli.errors import PolishError
from polish_cli.training.builtin.network import Network, Shape

# Kept beside the graphs so that training can go on at full precision. It is never shipped.
FULL_PRECISION = "weights.pt"

_Inputs = dict[str, tuple[Tensor, dict[int, str]]]


def _signatures(shape: Shape) -> dict[str, tuple[_Inputs, list[str]]]:
    """Return each graph's example inputs, with their variable axes, and its outputs' names."""
    tokens = (torch.ones(1, 5, dtype=torch.long), {1: "tokens"})
    past = (torch.zeros(2, 1, shape.heads, 3, shape.width // shape.heads), {3: "read"})

    def rows(width: int) -> tuple[Tensor, dict[int, str]]:
        return torch.zeros(4, width), {0: "rows"}

    encoder = {name: (tokens[0].clone(), tokens[1]) for name in ("ids", "positions", "kinds")}
    encoder["mask"] = (torch.zeros(1, 1, 5, 8), {2: "tokens", 3: "seen"})
    encoder |= {f"past_{number}": (past[0].clone(), past[1]) for number in range(shape.layers)}
    ranker = {"words": rows(shape.width), "particles": rows(shape.width)}
    ranker |= {"gaps": rows(2 * shape.width), "extra": rows(FEATURES)}
    return {
        "encoder": (encoder, ["hidden", *(f"present_{number}" for number in range(shape.layers))]),
        "proposer": ({"gaps": rows(2 * shape.width)}, ["places", "modifiers"]),
        "ranker": (ranker, ["logits"]),
    }


def export(network: Network, folder: Path, calibration: Mapping[str, Any]) -> None:
    """Write a model folder that the built-in engine can load."""
    for name, (inputs, outputs) in _signatures(network.shape).items():
        graph = _trace(getattr(network, name).eval(), inputs, outputs)
        with replacing(folder / f"{name}.onnx") as temporary:
            _quantise(graph, temporary)
    with replacing(folder / FULL_PRECISION) as temporary:
        torch.save(network.state_dict(), temporary)
    manifest = {
        "format_version": model.FORMAT_VERSION,
        "engine": "builtin",
        "shape": asdict(network.shape),
        **{key: calibration[key] for key in model.CALIBRATION},
        "characters": network.alphabet,
        "modifiers": network.vocabulary,
    }
    write_manifest(folder, manifest)


def write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    """Write the manifest with one key a line."""
    lines = (f'"{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in manifest.items())
    with replacing(folder / MANIFEST) as temporary:
        temporary.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8", newline="\n")


def _trace(module: nn.Module, inputs: _Inputs, outputs: list[str]) -> onnx.ModelProto:
    buffer: Any = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module,
            tuple(example for example, _ in inputs.values()),
            buffer,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: axes for name, (_, axes) in inputs.items()},
            opset_version=17,
            dynamo=False,
        )
    graph = onnx.load_from_string(buffer.getvalue())
    # The exporter transposes matrices and forgets their names, which `load` needs.
    weights = {name: each.numpy() for name, each in module.state_dict().items()}
    for tensor in graph.graph.initializer:
        if tensor.name not in weights:
            values = numpy_helper.to_array(tensor).T
            name = next(name for name, each in weights.items() if np.array_equal(each, values))
            for node in graph.graph.node:
                node.input[:] = [name if each == tensor.name else each for each in node.input]
            tensor.name = name
    return graph


def _quantise(graph: onnx.ModelProto, path: Path) -> None:
    exact = [
        node.name
        for node in graph.graph.node
        if any(part in node.name for part in ("/positions/", "/kinds/", "/extra/", "/judge/"))
    ]
    logging.disable(logging.WARNING)  # It advises a preprocessing step that we do not need.
    try:
        quantize_dynamic(
            graph,
            path,
            op_types_to_quantize=["MatMul", "Gather"],
            nodes_to_exclude=[*exact, *(name + "_MatMul" for name in exact)],
            per_channel=True,
            # Seven-bit weights cannot overflow on processors that lack VNNI.
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
    finally:
        logging.disable(logging.NOTSET)


def load(folder: Path) -> Network:
    """Rebuild the network of a model folder, from its int8 graphs if it has nothing better."""
    manifest = model.read_manifest(folder)
    network = Network(Shape(**manifest["shape"]), manifest["characters"], manifest["modifiers"])
    try:
        if (folder / FULL_PRECISION).exists():
            network.load_state_dict(torch.load(folder / FULL_PRECISION))
        else:
            for name in model.GRAPHS:
                _restore(getattr(network, name), folder / f"{name}.onnx")
    except Exception as error:  # Three file formats, each with errors of its own.
        raise PolishError(f"{folder}: the model is incomplete or damaged") from error
    return network


def _restore(module: nn.Module, path: Path) -> None:
    graph = onnx.load(path).graph
    stored = {
        each.name.replace("_Transposed", ""): numpy_helper.to_array(each).astype(np.float32)
        for each in graph.initializer
    }
    # Equal tensors are stored once, and referred to.
    aliases = {node.output[0]: node.input[0] for node in graph.node if node.op_type == "Identity"}
    matrices = {f"{n}.weight" for n, each in module.named_modules() if isinstance(each, nn.Linear)}
    weights = {}
    for name in module.state_dict():
        values = stored.get(aliases.get(name, name))
        if values is None:
            values = (stored[f"{name}_quantized"] - stored[f"{name}_zero_point"]) * stored[
                f"{name}_scale"
            ]
        weights[name] = torch.tensor(values.T if name in matrices else values)
    module.load_state_dict(weights)
