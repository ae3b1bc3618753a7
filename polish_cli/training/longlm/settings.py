"""One training run. The defaults are the paper's (section 5.2)."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from polish_cli.engines.longlm.manifest import MAX_INPUT, MAX_OUTPUT, Variant
from polish_cli.errors import PolishError
from polish_cli.options import Device, ParserName

LEARNING_RATE = 5e-5


class Precision(StrEnum):
    """`auto` is bf16 where the hardware has it. There is no fp16, in which T5 can overflow."""

    AUTO = "auto"
    BF16 = "bf16"
    FP32 = "fp32"


@dataclass(frozen=True)
class Settings:
    """`base` is a hub id, a folder, or the name of a shape to train from scratch."""

    dataset: Path
    output: Path
    base: str
    variant: Variant = Variant.FULL
    learning_rate: float | None = None
    epochs: int = 10
    max_steps: int | None = None
    batch_size: int = 48
    device_batch_size: int = 8
    max_input: int = MAX_INPUT
    max_output: int = MAX_OUTPUT
    save_steps: int = 500
    precision: Precision = Precision.AUTO
    parser: ParserName | None = None
    ltp_model: str | None = None
    device: Device = Device.AUTO
    seed: int = 0

    def split_batch(self, processes: int) -> tuple[int, int]:
        """Return each device's batch, and how many of them are accumulated into one step."""
        share, rest = divmod(self.batch_size, processes)
        if rest:
            raise PolishError(
                f"--batch-size {self.batch_size} cannot be shared among {processes} processes"
            )
        size = max(n for n in range(1, min(share, self.device_batch_size) + 1) if not share % n)
        return size, share // size
