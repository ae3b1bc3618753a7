"""What a checkpoint folder says about itself. Reading it needs no torch."""

import json
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, Self

from polish_cli.documents.atomic import replacing
from polish_cli.errors import PolishError
from polish_cli.hub import model_folder

MANIFEST = "longlm.json"
DICTIONARY = "dictionary.db"
FORMAT_VERSION = 1
MAX_INPUT, MAX_OUTPUT = 384, 128  # tokens, as in section 5.2
SHORTEST_LIMIT = 16
_FILES = ("*.json", "*.model", "*.db", "*.safetensors", "pytorch_model*.bin")


class Variant(StrEnum):
    """The paper's system, the same without retrieval, or one that rewrites whole sentences."""

    FULL = "full"
    NO_RETRIEVE = "no-retrieve"
    VANILLA = "vanilla"


@dataclass(frozen=True)
class Manifest:
    """How a model's inputs are to be written. `training` describes the run, for people."""

    variant: Variant = Variant.FULL
    max_input: int = MAX_INPUT
    max_output: int = MAX_OUTPUT
    parser: str = "tags"
    training: dict[str, Any] = field(default_factory=dict)

    def write(self, folder: Path) -> None:
        """Write the manifest. This comes last, since it marks the folder as complete."""
        about = {"format_version": FORMAT_VERSION, **asdict(self)}
        with replacing(folder / MANIFEST) as temporary:
            temporary.write_text(json.dumps(about, indent=2) + "\n", "utf-8")

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Read a checkpoint's manifest."""
        path = folder / MANIFEST
        if not path.is_file():
            raise PolishError(
                f"{folder}: not a finished model of polish train (it has no {MANIFEST}); "
                "a pretrained LongLM must first be fine-tuned with polish train --base"
            )
        try:
            about = json.loads(path.read_bytes())
            if about["format_version"] != FORMAT_VERSION:
                raise PolishError(f"{path}: format {about['format_version']} needs a newer polish")
            limits = int(about["max_input"]), int(about["max_output"])
            if min(limits) < SHORTEST_LIMIT:
                raise ValueError(limits)
            return cls(Variant(about["variant"]), *limits, str(about["parser"]), about["training"])
        except (ValueError, KeyError, TypeError) as error:
            raise PolishError(f"{path}: the file is damaged") from error


def longlm_folder(name: str) -> Path:
    """Return the folder of a pretrained or fine-tuned LongLM, fetching it if `name` is a hub id."""
    return model_folder(name, _FILES)


def open_checkpoint(name: str) -> tuple[Path, Manifest]:
    """Return the folder and manifest of a model made by `polish train`."""
    folder = longlm_folder(name)
    return folder, Manifest.read(folder)
