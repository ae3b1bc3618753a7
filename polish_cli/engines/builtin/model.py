"""Loading and running an exported model folder."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from polish_cli.engines.builtin import MANIFEST
from polish_cli.engines.builtin.encoding import Alphabet, Candidate, Tokens
from polish_cli.errors import PolishError
from polish_cli.options import Amount

SHIPPED = Path(__file__).parent.parent.parent / "data" / "builtin"
FORMAT_VERSION = 1
CALIBRATION = ("thresholds", "blends", "commonness")  # the keys that are set after export
GRAPHS = ("encoder", "proposer", "ranker")

Floats = NDArray[np.float32]

_HIDDEN = np.float32(-1e4)


def read_manifest(folder: Path) -> dict[str, Any]:
    """Return a model folder's description of itself."""
    path = folder / MANIFEST
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        if manifest["format_version"] != FORMAT_VERSION:
            raise PolishError(f"{path}: format {manifest['format_version']} needs a newer polish")
        itemgetter("characters", "modifiers", "commonness")(manifest)
        itemgetter("layers", "width", "heads")(manifest["shape"])
        for key in ("thresholds", "blends"):
            itemgetter(*Amount)(manifest[key])
    except OSError as error:
        raise PolishError(f"{folder}: not a model folder ({MANIFEST}: {error.strerror})") from error
    except (ValueError, KeyError, TypeError) as error:
        raise PolishError(f"{path}: the model is damaged") from error
    return manifest


@dataclass(frozen=True)
class Reading:
    """A passage as the encoder read it. Row n of `gaps` is the gap before character n."""

    gaps: Floats
    past: list[Floats]


class Model:
    """The three int8 graphs. Each call handles one passage, so nothing else can sway its result."""

    def __init__(self, folder: Path) -> None:
        self.manifest = read_manifest(folder)
        self.modifiers: list[str] = self.manifest["modifiers"]
        self._alphabet = Alphabet(self.manifest["characters"])
        shape = self.manifest["shape"]
        empty = np.zeros((2, 1, shape["heads"], 0, shape["width"] // shape["heads"]), np.float32)
        self._no_past = [empty] * shape["layers"]
        self._encoder, self._proposer, self._ranker = (_session(folder, name) for name in GRAPHS)

    def _encode(self, tokens: Tokens, mask: Floats, past: list[Floats]) -> list[Floats]:
        ids, positions, owners = np.array(tokens, np.int64)[:, None]
        inputs = {"ids": ids, "positions": positions, "kinds": np.minimum(owners, 1)}
        layers = {f"past_{number}": each for number, each in enumerate(past)}
        outputs: list[Floats] = self._encoder.run(
            None, {**inputs, "mask": mask[None, None], **layers}
        )
        return outputs

    def read(self, text: str) -> Reading:
        """Run the encoder over a passage."""
        tokens = self._alphabet.text(text)
        mask = np.zeros((len(tokens.ids),) * 2, np.float32)
        hidden, *past = self._encode(tokens, mask, self._no_past)
        return Reading(np.hstack([hidden[0, :-1], hidden[0, 1:]]), past)

    def propose(self, reading: Reading, offsets: Sequence[int]) -> tuple[Floats, Floats]:
        """Return the place logits and the modifier logits of some gaps."""
        places, modifiers = self._proposer.run(None, {"gaps": reading.gaps[list(offsets)]})
        return places, modifiers

    def rank(
        self, reading: Reading, candidates: Sequence[Candidate], features: Sequence[Sequence[float]]
    ) -> tuple[Floats, Floats]:
        """Return each candidate's logits and hidden state, reusing the text's keys and values."""
        tokens = self._alphabet.candidates(candidates)
        owners = np.array(tokens.owners)
        sees_text = np.zeros((len(owners), len(reading.gaps) + 1), np.float32)
        sees_own = np.where(owners[:, None] == owners, np.float32(0), _HIDDEN)
        hidden = self._encode(tokens, np.hstack([sees_text, sees_own]), reading.past)[0][0]
        lengths = np.array([len(each.modifier) for each in candidates])
        ends = lengths.cumsum()
        inputs = {
            "words": np.add.reduceat(hidden, ends - lengths) / lengths[:, None].astype(np.float32),
            "particles": hidden[ends - 1],
            "gaps": reading.gaps[[each.offset for each in candidates]],
            "extra": np.array(features, np.float32),
        }
        return self._ranker.run(None, inputs)[0], inputs["words"]


def _session(folder: Path, name: str) -> Any:
    path = folder / f"{name}.onnx"
    options = onnxruntime.SessionOptions()
    # Passages run side by side, which uses the cores better than splitting each product.
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    except Exception as error:  # The runtime's errors share no narrower base class.
        raise PolishError(f"{path}: the model is missing or damaged") from error
