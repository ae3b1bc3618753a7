"""`polish train --engine longlm`: from a dataset to a self-contained checkpoint."""

import math
from pathlib import Path
from typing import Any

import torch
from transformers import TrainingArguments, set_seed

from polish_cli.corpus import examples
from polish_cli.engines.devices import torch_device
from polish_cli.engines.longlm import weights
from polish_cli.engines.longlm.manifest import Manifest, Variant, longlm_folder
from polish_cli.engines.longlm.prompts import Format
from polish_cli.engines.longlm.tokenizer import Tokenizer
from polish_cli.errors import PolishError
from polish_cli.hub import fingerprint, silence_transformers
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.parsers import load_parser, recorded_parser
from polish_cli.modifiers.retrieval import Retriever
from polish_cli.training.longlm import scratch
from polish_cli.training.longlm.augmentation import Examples
from polish_cli.training.longlm.folder import RunFolder
from polish_cli.training.longlm.settings import LEARNING_RATE, Settings
from polish_cli.training.longlm.supervision import Report, Supervisor, perplexity
from polish_cli.training.longlm.trainer import (
    LongLMTrainer,
    explaining_failures,
    training_arguments,
)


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
    arguments = training_arguments(settings, device, folder.checkpoints, rate, steps)
    leads: bool = arguments.process_index == 0
    say = report if leads else lambda _: None
    latest = folder.latest()
    checkpoint, done = (latest[0], latest[1].global_step) if latest else (None, 0)
    if done >= steps:
        say(f"{settings.output} has already been trained for {done} steps.")
    else:
        tokenizer, model = _starting_point(settings, arguments, checkpoint, training)
        if leads:
            folder.begin(identity)
        say(_plan(settings, arguments, len(training), model.num_parameters()))
        if checkpoint:
            say(f"Resuming from step {done}.")
        form = Format(tokenizer, manifest)
        learnt = Examples(training, form, retriever, settings.seed, augmented=True)
        with explaining_failures(folder.checkpoints):
            trainer = LongLMTrainer(
                model,
                form,
                dictionary.path,
                args=arguments,
                train_dataset=learnt,
                eval_dataset=Examples(validation, form, retriever, settings.seed, augmented=False),
                callbacks=[Supervisor(learnt, bool(validation), say)],
            )
            trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
        trainer.accelerator.wait_for_everyone()
        trainer.accelerator.end_training()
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


def _starting_point(
    settings: Settings,
    arguments: TrainingArguments,
    checkpoint: Path | None,
    training: list[examples.Example],
) -> tuple[Tokenizer, Any]:
    """Return the vocabulary and model of the checkpoint, or else of the base."""
    shape = None if checkpoint else scratch.SHAPES.get(settings.base)
    with arguments.main_process_first(local=False):
        if shape:
            folder = RunFolder(settings.output).checkpoints
            if arguments.process_index == 0:
                scratch.learn_vocabulary(training, shape, folder)
        else:
            folder = checkpoint or longlm_folder(settings.base)
    tokenizer = Tokenizer(folder)
    set_seed(arguments.seed)
    if shape:
        return tokenizer, scratch.fresh_model(shape, tokenizer)
    return tokenizer, weights.load_model(folder, tokenizer, torch.float32)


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
