"""The choices that a user can make."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Self

from polish_cli.errors import PolishError


class _Choice(StrEnum):
    @classmethod
    def _missing_(cls, value: object) -> Self:
        raise ValueError(f"{value!r} is not one of {', '.join(cls)}")

    @classmethod
    def named(cls, value: str) -> Self:
        """Return the member with this value, or raise PolishError."""
        try:
            return cls(value)
        except ValueError as error:
            raise PolishError(str(error)) from error


class Amount(_Choice):
    """How much to add. `rich` offers something wherever there is a place, for review."""

    LIGHT = "light"
    NORMAL = "normal"
    RICH = "rich"


class EngineName(_Choice):
    """Our own small model, the paper's fine-tuned LongLM, or the paper's dictionary baseline."""

    BUILTIN = "builtin"
    LONGLM = "longlm"
    RETRIEVE = "retrieve"


class ParserName(_Choice):
    """How heads are found: by a word tagger and rules, or by LTP's dependency parser."""

    TAGS = "tags"
    LTP = "ltp"


class Device(_Choice):
    """Where torch runs. `auto` takes the GPU when there is one."""

    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


@dataclass(frozen=True)
class EngineChoice:
    """Which engine to load, and with what. None leaves a choice to the model, or to the default."""

    name: EngineName | None = None
    model: str | None = None
    dictionary: Path | None = None
    device: Device = Device.AUTO
    parser: ParserName | None = None
    ltp_model: str | None = None


@dataclass(frozen=True)
class Options:
    """What engines and selection need to know. `avoid` holds words that are never inserted."""

    amount: Amount = Amount.NORMAL
    seed: int = 0
    avoid: frozenset[str] = frozenset()
