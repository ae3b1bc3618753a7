"""`polish train --engine longlm`: from a dataset to a self-contained checkpoint."""

import math
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from transformers import PrinterCallback, Trainer, TrainingArguments, set_seed

from polish_cli.corpus import examples
from polish_cli.engines.devices import has_fast_bf16, is_out_of_memory, torch_device
from polish_cli.engines.longlm import weights
from polish_cli.engines.longlm.manifest import DICTIONARY, Manifest, Variant, longlm_folder
from polish_cli.engines.longlm.prompts import Format
from polish_cli.engines.longlm.tokenizer import Tokenizer
from polish_cli.errors import PolishError
from polish_cli.hub import fingerprint, first_line, silence_transformers
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.parsers import load_parser, recorded_parser
from polish_cli.modifiers.retrieval import Retriever
from polish_cli.training.longlm import scratch
from polish_cli.training.longlm.augmentation import Collator, Examples
from polish_cli.training.longlm.folder import RunFolder
from polish_cli.training.longlm.settings import LEARNING_RATE, Precision, Settings
from polish_cli.training.longlm.supervision import Report, Supervisor, perplexity

_WARM_UP = 100  # steps, as in LongLM's own fine-tuning
_LOGGED_EVERY = 50


class _Trainer(Trainer):
    """Saves the vocabulary, the dictionary and the manifest with every checkpoint."""

    furnish: Callable[[Path], None]

    def save_model(self, output_dir: str | None = None, _internal_call: bool = False) -> None:
        super().save_model(output_dir, _internal_call)
        if output_dir and self.args.should_save:
            self.furnish(Path(output_dir))


def train(settings: Settings, report: Report) -> bool:
    """Train, or resume. Of several processes, only the first reports, and returns True."""
    silence_transformers()
    device = torch_device(settings.device)
    training = list(examples.read_split(settings.dataset, examples.TRAIN))
    validation = list(examples.read_split(settings.dataset, examples.VALIDATION))
    if not training:
        raise PolishError(f"{settings.dataset}: the training split is empty")
    dictionary = Dictionary(settings.dataset / examples.DICTIONARY)
    retriever = _retriever(settings, dictionary)
    shape = scratch.SHAPES.get(settings.base)
    rate = settings.learning_rate or (shape.learning_rate if shape else LEARNING_RATE)
    parser = retriever.parser.name if retriever else Manifest.parser
    identity = _identity(settings, rate, parser)
    manifest = Manifest(settings.variant, settings.max_input, settings.max_output, parser, identity)
    folder = RunFolder(settings.output)
    folder.check(identity)
    steps = settings.max_steps or settings.epochs * math.ceil(len(training) / settings.batch_size)
    arguments = _arguments(settings, device, folder, rate, steps)
    leads: bool = arguments.process_index == 0
    say = report if leads else lambda _: None
    latest = folder.latest()

    if latest is None or latest[1].global_step < steps:
        with arguments.main_process_first(local=False):
            base = latest[0] if latest else _base(settings, folder)
            if leads and shape and not latest:
                scratch.learn_vocabulary(training, shape, base)
        tokenizer = Tokenizer(base)
        set_seed(arguments.seed)
        model = (
            scratch.fresh_model(shape, tokenizer)
            if shape and not latest
            else weights.load_model(base, tokenizer, torch.float32)
        )
        if leads:
            folder.begin(identity)
        if device.type == "cpu":  # There, T5's position bias sends sdpa down a slower path.
            for stack in (model.encoder, model.decoder):
                stack.set_attn_implementation("eager")
        form = Format(tokenizer, manifest)
        learnt = Examples(training, form, retriever, settings.seed, augmented=True)
        trainer = _Trainer(
            model=model,
            args=arguments,
            data_collator=Collator(tokenizer.pad),
            train_dataset=learnt,
            eval_dataset=Examples(validation, form, retriever, settings.seed, augmented=False),
            callbacks=[Supervisor(learnt, bool(validation), say)],
        )
        trainer.remove_callback(PrinterCallback)

        def furnish(checkpoint: Path) -> None:
            tokenizer.save(checkpoint)
            shutil.copyfile(dictionary.path, checkpoint / DICTIONARY)
            manifest.write(checkpoint)

        trainer.furnish = furnish
        say(_plan(settings, arguments, len(training), model.num_parameters()))
        if latest:
            say(f"Resuming from step {latest[1].global_step}.")
        _fit(trainer, latest[0] if latest else None)
    else:
        say(f"{settings.output} has already been trained for {latest[1].global_step} steps.")
    if leads:
        say(_outcome(folder.publish(manifest)))
    return leads


def _retriever(settings: Settings, dictionary: Dictionary) -> Retriever | None:
    if settings.variant != Variant.FULL:
        return None
    recorded = recorded_parser(settings.dataset / examples.MANIFEST)
    return Retriever(dictionary, load_parser(settings.parser, settings.ltp_model, recorded))


def _identity(settings: Settings, rate: float, parser: str) -> dict[str, Any]:
    """Return what a resumed run must share with the one that it continues."""
    return {
        "dataset": fingerprint([settings.dataset / f"{examples.TRAIN}.jsonl"]),
        "base": settings.base,
        "variant": settings.variant,
        "parser": parser,
        "learning-rate": rate,
        "batch-size": settings.batch_size,
        "max-input": settings.max_input,
        "max-output": settings.max_output,
        "seed": settings.seed,
    }


def _base(settings: Settings, folder: RunFolder) -> Path:
    if settings.base in scratch.SHAPES:
        return folder.checkpoints
    return longlm_folder(settings.base)


def _arguments(
    settings: Settings, device: torch.device, folder: RunFolder, rate: float, steps: int
) -> TrainingArguments:
    size, accumulated = settings.split_batch(int(os.environ.get("WORLD_SIZE", 1)))
    automatic = settings.precision == Precision.AUTO
    try:
        arguments = TrainingArguments(
            output_dir=str(folder.checkpoints),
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


def _fit(trainer: Trainer, checkpoint: Path | None) -> None:
    try:
        trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise PolishError(
            "out of memory: run again with a lower --device-batch-size, "
            "which leaves the batch of a step as it is"
        ) from error
    trainer.accelerator.wait_for_everyone()
    trainer.accelerator.end_training()


def _plan(settings: Settings, arguments: TrainingArguments, count: int, parameters: int) -> str:
    return (
        f"Training {settings.variant} ({parameters / 1e6:.1f}M parameters) on {count:,} examples: "
        f"batch {settings.batch_size} = {arguments.per_device_train_batch_size} "
        f"× {arguments.gradient_accumulation_steps} accumulated "
        f"× {arguments.world_size} {arguments.device.type}, {'bf16' if arguments.bf16 else 'fp32'}."
    )


def _outcome(manifest: Manifest) -> str:
    step, loss = manifest.training["best_step"], manifest.training["loss"]
    if loss is None:
        return f"Kept the last step, {step}: the validation split is empty."
    return f"Kept step {step}, with the best validation perplexity, {perplexity(loss)}."
