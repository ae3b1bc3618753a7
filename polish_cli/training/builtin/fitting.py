"""The training loop, which resumes from its last checkpoint."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

import torch

from polish_cli.documents.atomic import replacing
from polish_cli.engines.devices import has_fast_bf16
from polish_cli.errors import PolishError
from polish_cli.training.builtin.batches import Batch
from polish_cli.training.builtin.network import Network
from polish_cli.training.builtin.objective import WEIGHTS, Objective

Progress = Callable[[int, int, dict[str, float]], None]

_HEAD_RATE_FACTOR = 8
_WARM_UP = 0.04
_REPORT_EVERY = 50
_SAVE_EVERY = 250


def _optimiser(objective: Objective, rate: float) -> torch.optim.Optimizer:
    encoder = objective.network.encoder
    for frozen in (encoder.characters, encoder.positions, encoder.norm):
        frozen.requires_grad_(False)
    encoder.layers[: encoder.frozen_layers].requires_grad_(False)
    pretrained = [each for each in encoder.layers.parameters() if each.requires_grad]
    known = set(map(id, pretrained))
    new = [each for each in objective.parameters() if each.requires_grad and id(each) not in known]
    groups = [{"params": pretrained, "lr": rate}, {"params": new, "lr": rate * _HEAD_RATE_FACTOR}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def fit(
    network: Network,
    batches: Iterable[Batch],
    *,
    steps: int,
    rate: float,
    device: torch.device,
    checkpoint: Path,
    run: str,
    progress: Progress,
) -> Network:
    """Train for `steps` batches. A checkpoint is resumed only if it was made by the same `run`."""
    objective = Objective(network).to(device)
    optimiser = _optimiser(objective, rate)
    warm_up = max(steps * _WARM_UP, 1)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm_up, 1.5 * (1 - step / steps), 1)
    )
    parts = {"objective": objective, "optimiser": optimiser, "schedule": schedule}
    if checkpoint.exists():
        try:
            saved = torch.load(checkpoint, map_location=device)
        except Exception as error:  # A cut file fails in the zip reader or in the unpickler.
            raise PolishError(f"{checkpoint} is damaged; delete it to start again") from error
        if saved["run"] != run:
            raise PolishError(f"{checkpoint} is from a run with other settings; delete it to go on")
        for name, part in parts.items():
            part.load_state_dict(saved[name])  # type: ignore[attr-defined]
    dtype = torch.bfloat16 if has_fast_bf16(device) else torch.float32
    sums: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    done = schedule.last_epoch
    for step, batch in enumerate(islice(batches, done, steps), done + 1):
        with torch.autocast(device.type, torch.bfloat16, enabled=dtype == torch.bfloat16):
            losses = objective(batch, dtype)
        total = torch.stack([WEIGHTS[name] * loss.float() for name, (loss, _) in losses.items()])
        torch.autograd.backward(total.sum() / len(batch.ids))
        torch.nn.utils.clip_grad_norm_(objective.parameters(), 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        sums.update({name: loss.item() for name, (loss, _) in losses.items()})
        counts.update({name: count for name, (_, count) in losses.items()})
        if step % _REPORT_EVERY == 0 or step == steps:
            progress(step, steps, {name: sums[name] / count for name, count in (+counts).items()})
            sums.clear()
            counts.clear()
        if step % _SAVE_EVERY == 0:
            states = {name: part.state_dict() for name, part in parts.items()}  # type: ignore[attr-defined]
            with replacing(checkpoint) as temporary:
                torch.save({"run": run, **states}, temporary)
    return objective.merge().cpu()
