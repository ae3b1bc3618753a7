"""The output folder: a run's checkpoints, and the best of them as the finished model."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from transformers import TrainerState

from polish_cli.documents.atomic import replacing
from polish_cli.engines.longlm.manifest import DICTIONARY, MANIFEST, Manifest
from polish_cli.engines.longlm.tokenizer import ADDED_TOKENS, PIECES
from polish_cli.errors import PolishError

_RUN = "run.json"
_STATE = "trainer_state.json"
_MODEL_FILES = ("*config.json", "model*.safetensors*", PIECES, ADDED_TOKENS, DICTIONARY)


class RunFolder:
    """`path` receives the finished model, and `checkpoints` what resuming needs."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.checkpoints = path / "checkpoints"

    def check(self, identity: dict[str, Any]) -> None:
        """Refuse a folder that holds another run's work, or files that are not ours."""
        if self.latest():
            try:
                recorded = json.loads((self.checkpoints / _RUN).read_bytes())
                changed = [key for key, value in identity.items() if recorded[key] != value]
            except (OSError, ValueError, KeyError, TypeError) as error:
                raise PolishError(f"{self.checkpoints / _RUN}: missing or damaged") from error
            if changed:
                raise PolishError(
                    f"{self.path} holds a run with another {changed[0]} ({recorded[changed[0]]}): "
                    "repeat its settings to resume it, or name a new folder"
                )
        elif self._holds_other_files():
            raise PolishError(
                f"{self.path} is not empty and has no checkpoint to resume: name a new folder"
            )

    def _holds_other_files(self) -> bool:
        # Trainer deletes old folders of this name, whoever made them.
        if any(self.checkpoints.glob("checkpoint-*")) and not (self.checkpoints / _RUN).exists():
            return True
        return self.path.exists() and any(
            each != self.checkpoints and each.name[0] != "." for each in self.path.iterdir()
        )

    def begin(self, identity: dict[str, Any]) -> None:
        """Record what the run is, and clear away any checkpoint that a kill cut short."""
        self.checkpoints.mkdir(parents=True, exist_ok=True)
        for each in self.checkpoints.glob("checkpoint-*"):
            if _state(each) is None:
                shutil.rmtree(each)
        with replacing(self.checkpoints / _RUN) as temporary:
            temporary.write_text(json.dumps(identity, indent=2) + "\n", "utf-8")

    def latest(self) -> tuple[Path, TrainerState] | None:
        """Return the newest complete checkpoint."""
        found = [(each, s) for each in self.checkpoints.glob("checkpoint-*") if (s := _state(each))]
        return max(found, key=lambda each: each[1].global_step, default=None)

    def publish(self, manifest: Manifest) -> Manifest:
        """Copy out the checkpoint with the best validation perplexity, or else the last one."""
        latest = self.latest()
        if latest is None:
            raise PolishError(f"{self.checkpoints}: training left no checkpoint")
        source, state = latest
        step = state.best_global_step or state.global_step
        source = source.with_name(f"checkpoint-{step}")
        if not _state(source):
            raise PolishError(f"{source}: the best checkpoint is missing")
        (self.path / MANIFEST).unlink(missing_ok=True)
        for pattern in _MODEL_FILES:
            for each in source.glob(pattern):
                with replacing(self.path / each.name) as temporary:
                    shutil.copyfile(each, temporary)
        outcome = {"steps": state.global_step, "best_step": step, "loss": state.best_metric}
        manifest = replace(manifest, training={**manifest.training, **outcome})
        manifest.write(self.path)
        return manifest


def _state(checkpoint: Path) -> TrainerState | None:
    """Return Trainer's state if the checkpoint is complete; Trainer writes that file last."""
    try:
        state: TrainerState = TrainerState.load_from_json(str(checkpoint / _STATE))
    except (OSError, ValueError, TypeError):
        return None
    return state
