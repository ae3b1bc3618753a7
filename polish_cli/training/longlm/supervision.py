"""What happens between Trainer's steps: fresh draws, validation, and progress."""

import math
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from transformers import TrainerCallback, TrainerControl, TrainerState

from polish_cli.errors import PolishError
from polish_cli.training.longlm.augmentation import Examples

Report = Callable[[str], None]

# Validation follows every epoch, unless a small dataset makes for more epochs than this.
_MOST_VALIDATIONS = 20


def perplexity(loss: float) -> str:
    """Format the perplexity that goes with a mean loss."""
    return f"{math.exp(min(loss, 700)):.4g}"


class Supervisor(TrainerCallback):
    """Tells the examples their epoch, schedules validation, and reports."""

    def __init__(self, examples: Examples, validates: bool, report: Report) -> None:
        self._examples = examples
        self._validates = validates
        self._report = report
        self._began = (0, time.monotonic())

    def on_train_begin(self, args: Any, state: TrainerState, control: Any, **_: Any) -> None:
        self._began = (state.global_step, time.monotonic())
        state.save_steps = args.save_steps  # On resuming, Trainer keeps the checkpoint's.

    def on_epoch_begin(self, args: Any, state: TrainerState, control: Any, **_: Any) -> None:
        self._examples.epoch = int(state.epoch or 0)

    def on_step_end(
        self, args: Any, state: TrainerState, control: TrainerControl, **_: Any
    ) -> None:
        stride = math.ceil(state.num_train_epochs / _MOST_VALIDATIONS)
        if state.global_step >= state.max_steps or not (state.epoch or 0) % stride:
            control.should_log = control.should_save = True
            control.should_evaluate = self._validates

    def on_log(self, args: Any, state: TrainerState, control: Any, **details: Any) -> None:
        logs, step = details["logs"], state.global_step
        where = f"step {step}/{state.max_steps}  epoch {state.epoch:.2f}"
        if not math.isfinite(logs.get("loss", 0) + logs.get("eval_loss", 0)):
            raise PolishError(f"the loss is not finite at step {step}: lower --learning-rate")
        if "loss" in logs:
            first, began = self._began
            left = (time.monotonic() - began) / (step - first) * (state.max_steps - step)
            self._report(f"{where}  loss {logs['loss']:.3f}  {timedelta(seconds=int(left))} left")
        if "eval_loss" in logs:
            self._report(f"{where}  validation perplexity {perplexity(logs['eval_loss'])}")
