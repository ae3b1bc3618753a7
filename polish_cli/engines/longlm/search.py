"""Beam search with top-k and top-p sampling (section 5.2), by the rules of `generate`.

Unlike `generate`, it never touches torch's global generator: each input draws from its own.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor

from polish_cli.engines.devices import is_out_of_memory
from polish_cli.engines.longlm.manifest import MAX_OUTPUT
from polish_cli.engines.longlm.stepper import Stepper
from polish_cli.errors import PolishError

# Input tokens in a batch, padding included. A CPU gains nothing from more.
_BATCH_TOKENS = {"cpu": 4_096, "cuda": 16_384}
_MOST_INPUTS = 64
_ALWAYS_KEPT = 2  # tokens for each beam, whatever top-p says: one of them may end the text


@dataclass(frozen=True)
class Decoding:
    """The search's settings. The defaults are the paper's."""

    beams: int = 10
    top_k: int = 50
    top_p: float = 0.9
    sample: bool = True
    max_tokens: int = MAX_OUTPUT


class Answer(NamedTuple):
    """Tokens, and the model's probability for each."""

    tokens: tuple[int, ...] = ()
    probabilities: tuple[float, ...] = ()
    total: float = 0  # the log-probability of them all

    @property
    def merit(self) -> float:
        """What answers are ranked by: the mean log-probability."""
        return self.total / len(self.tokens)


class Prompt(NamedTuple):
    """An input, the seed of its draws, and any limit of its own on the answer's length."""

    ids: Sequence[int]
    seed: int
    max_tokens: int | None = None


def decode(model: Any, prompts: Sequence[Prompt], decoding: Decoding) -> list[list[Answer]]:
    """Return each prompt's answers, best first. A batch that exhausts memory is halved."""
    waiting = sorted(range(len(prompts)), key=lambda number: -len(prompts[number].ids))
    budget = _BATCH_TOKENS[model.device.type]
    answers: dict[int, list[Answer]] = {}
    while waiting:
        longest = len(prompts[waiting[0]].ids)
        batch = waiting[: max(1, min(budget // longest, _MOST_INPUTS))]
        try:
            found = _search(model, [prompts[number] for number in batch], decoding)
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            if len(batch) == 1:
                raise PolishError(
                    f"out of memory on {model.device.type} with a single sentence: "
                    "free some, or use a smaller model or another --device"
                ) from error
            budget = len(batch) * longest // 2
        else:
            answers.update(zip(batch, found, strict=True))
            del waiting[: len(batch)]
    return [answers[number] for number in range(len(prompts))]


class _Beam:
    """The search for one input."""

    def __init__(self, prompt: Prompt, decoding: Decoding, end: int) -> None:
        self.running = [Answer()]
        self.finished: list[Answer] = []
        self._generator = torch.Generator().manual_seed(prompt.seed)
        self._limit = min(decoding.max_tokens, prompt.max_tokens or decoding.max_tokens)
        self._decoding = decoding
        self._end = end

    def advance(self, logs: Tensor, tokens: Tensor) -> list[int]:
        """Extend the beams, given their candidate tokens. Return each new beam's parent."""
        width = self._decoding.beams
        running: list[Answer] = []
        parents = []
        for rank, (parent, answer) in enumerate(self._candidates(logs, tokens)):
            if answer.tokens[-1] == self._end or len(answer.tokens) >= self._limit:
                self.finished += [answer] * (rank < width)
            elif len(running) < width:
                running.append(answer)
                parents.append(parent)
        self.finished = sorted(self.finished, key=lambda each: -each.merit)[:width]
        if running and len(self.finished) == width and running[0].merit <= self.finished[-1].merit:
            running, parents = [], []
        self.running = running
        return parents

    def _candidates(self, logs: Tensor, tokens: Tensor) -> Iterator[tuple[int, Answer]]:
        logs = logs[: len(self.running)]
        totals = (logs + torch.tensor([[each.total] for each in self.running])).flatten()
        keys = totals
        if self._decoding.sample:  # The top keys, under Gumbel noise, are a draw without repeats.
            keys = totals - torch.empty_like(totals).exponential_(generator=self._generator).log()
        drawn = keys.topk(min(2 * self._decoding.beams, int(totals.isfinite().sum()))).indices
        drawn = drawn[totals[drawn].argsort(descending=True, stable=True)]
        columns = drawn // logs.shape[1], tokens.flatten()[drawn], logs.flatten()[drawn]
        for parent, token, log in zip(*(each.tolist() for each in columns), strict=True):
            old = self.running[parent]
            probabilities = (*old.probabilities, math.exp(log))
            yield parent, Answer((*old.tokens, token), probabilities, old.total + log)


@torch.inference_mode()
def _search(model: Any, prompts: Sequence[Prompt], decoding: Decoding) -> list[list[Answer]]:
    stepper = Stepper(model, [prompt.ids for prompt in prompts])
    beams = [_Beam(prompt, decoding, model.config.eos_token_id) for prompt in prompts]
    active = beams
    newest = [[model.config.decoder_start_token_id]] * len(beams)
    while active:
        logs, tokens = _likeliest(stepper.step(torch.tensor(newest, device=model.device)), decoding)
        parents = [beam.advance(logs[n], tokens[n]) for n, beam in enumerate(active)]
        inputs = [number for number, beam in enumerate(active) if beam.running]
        if not inputs:
            break
        # Inputs with fewer beams than the widest repeat their last, and ignore the repeats.
        width, earlier = max(map(len, parents)), len(newest[0])
        rows = [n * earlier + parent for n in inputs for parent in _filled(parents[n], width)]
        stepper.follow(*(torch.tensor(each, device=model.device) for each in (inputs, rows)))
        active = [active[number] for number in inputs]
        newest = [_filled([each.tokens[-1] for each in beam.running], width) for beam in active]
    return [beam.finished for beam in beams]


def _filled(values: list[int], length: int) -> list[int]:
    return values + values[-1:] * (length - len(values))


def _likeliest(logits: Tensor, decoding: Decoding) -> tuple[Tensor, Tensor]:
    """Return the top k tokens and their log-probabilities, which are -inf outside the top p."""
    logs, tokens = logits.log_softmax(-1, dtype=torch.float32).topk(decoding.top_k)
    logs, tokens = logs.cpu(), tokens.cpu()
    if logs.isnan().any():
        raise PolishError("the model's output is not a number: its weights are damaged")
    if decoding.sample:
        shares = logs.softmax(-1)
        outside = shares.cumsum(-1) - shares >= decoding.top_p
        outside[..., :_ALWAYS_KEPT] = False
        logs = logs.masked_fill(outside, -math.inf)
    return logs, tokens
