"""Setting up Transformers' Trainer for a run."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import PrinterCallback, Trainer, TrainingArguments

from polish_cli.engines.devices import has_fast_bf16, is_out_of_memory
from polish_cli.engines.longlm.manifest import DICTIONARY
from polish_cli.engines.longlm.prompts import Format
from polish_cli.errors import PolishError
from polish_cli.hub import first_line
from polish_cli.training.longlm.augmentation import Collator
from polish_cli.training.longlm.settings import Precision, Settings

_WARM_UP = 100  # steps, as in LongLM's own fine-tuning
_LOGGED_EVERY = 50
_ARCHIVE_ERRORS = ("PytorchStream", "inline_container")  # torch's words for a bad .pt file


class LongLMTrainer(Trainer):
    """Saves the vocabulary, the dictionary and the manifest with every checkpoint."""

    def __init__(self, model: Any, form: Format, dictionary: Path, **settings: Any) -> None:
        super().__init__(model, data_collator=Collator(form.tokenizer.pad), **settings)
        self._format = form
        self._dictionary = dictionary
        # T5 takes any keyword and returns a plain mean. Trainer would take that for a loss that
        # is already scaled, and add up the accumulated batches without dividing.
        self.model_accepts_loss_kwargs = False
        self.remove_callback(PrinterCallback)
        if self.args.use_cpu:  # There, T5's position bias sends sdpa down a slower path.
            for stack in (model.encoder, model.decoder):
                stack.set_attn_implementation("eager")

    def save_model(self, output_dir: str | None = None, _internal_call: bool = False) -> None:
        super().save_model(output_dir, _internal_call)
        if output_dir and self.args.should_save:
            folder = Path(output_dir)
            self._format.tokenizer.save(folder)
            shutil.copyfile(self._dictionary, folder / DICTIONARY)
            self._format.manifest.write(folder)


@contextmanager
def explaining_failures(checkpoints: Path) -> Iterator[None]:
    """Turn a lack of memory or disk space into a PolishError."""
    try:
        yield
    except (RuntimeError, OSError, SafetensorError) as error:
        if isinstance(error, RuntimeError) and is_out_of_memory(error):
            raise PolishError(
                "out of memory: run again with a lower --device-batch-size, "
                "which leaves the batch of a step as it is"
            ) from error
        if not isinstance(error, RuntimeError) or any(s in str(error) for s in _ARCHIVE_ERRORS):
            raise PolishError(
                f"{checkpoints}: a checkpoint is damaged or the disk is full ({first_line(error)})"
            ) from error
        raise


def training_arguments(
    settings: Settings, device: torch.device, checkpoints: Path, rate: float, steps: int
) -> TrainingArguments:
    """Return Trainer's settings. Under `accelerate launch`, this also joins the processes."""
    size, accumulated = settings.split_batch(int(os.environ.get("WORLD_SIZE", 1)))
    automatic = settings.precision == Precision.AUTO
    try:
        arguments = TrainingArguments(
            output_dir=str(checkpoints),
            use_cpu=device.type == "cpu",
            bf16=has_fast_bf16(device) if automatic else settings.precision == Precision.BF16,
            learning_rate=rate,
            warmup_steps=min(_WARM_UP, steps // 10),
            max_steps=steps,
            per_device_train_batch_size=size,
            per_device_eval_batch_size=size,
            gradient_accumulation_steps=accumulated,
            seed=settings.seed % 2**32,
            prediction_loss_only=True,
            metric_for_best_model="loss",
            save_steps=settings.save_steps,
            save_total_limit=2,  # the best and the latest
            logging_steps=_LOGGED_EVERY,
            logging_first_step=True,
            logging_nan_inf_filter=False,
            disable_tqdm=True,
            report_to="none",
            remove_unused_columns=False,
            dataloader_pin_memory=device.type == "cuda",
            ddp_find_unused_parameters=False,
        )
    except (ValueError, ImportError) as error:
        raise PolishError(f"training cannot start: {first_line(error)}") from error
    # Left alone, Trainer would spread one process over every GPU and multiply the batch.
    arguments._n_gpu = min(arguments.n_gpu, 1)
    return arguments
