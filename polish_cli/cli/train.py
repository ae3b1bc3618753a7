"""`polish train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from polish_cli.cli.flags import DeviceOption, DictionaryOption, SeedOption
from polish_cli.cli.terminal import say
from polish_cli.errors import PolishError, missing_extra
from polish_cli.options import Device, EngineName

_BUILTIN = "Built-in engine"


def train(
    dataset: Annotated[Path, Argument(metavar="DIR", help="A folder from polish dataset.")],
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="The model folder.")],
    engine: Annotated[EngineName, Option(help="What to train.")] = EngineName.BUILTIN,
    base: Annotated[
        str | None,
        Option(metavar="MODEL", help="A model folder or a Chinese BERT; else the shipped model."),
    ] = None,
    max_steps: Annotated[int | None, Option(min=1, help="Steps; else one pass.")] = None,
    learning_rate: Annotated[float | None, Option(min=0, help="Peak learning rate.")] = None,
    device: DeviceOption = Device.AUTO,
    seed: SeedOption = 0,
    labels: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="Keep labels: a file or folder.", rich_help_panel=_BUILTIN),
    ] = None,
    corpus: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="The corpus that labels point at.", rich_help_panel=_BUILTIN),
    ] = None,
    label_passes: Annotated[
        float, Option(min=0, help="Passes over the labels.", rich_help_panel=_BUILTIN)
    ] = 1,
    dictionary: DictionaryOption = None,
) -> None:
    """Train a model on a dataset. Run it again after an interruption and it resumes.

    Example: polish train data --engine builtin -o my-model
    """
    if engine != EngineName.BUILTIN:
        raise PolishError(f"the {engine} engine cannot be trained")
    try:
        from polish_cli.training.builtin import train as builtin
    except ModuleNotFoundError as error:
        raise missing_extra("longlm", "training") from error

    def report(step: int, steps: int, losses: dict[str, float]) -> None:
        say(f"step {step}/{steps}  " + "  ".join(f"{k} {v:.3f}" for k, v in losses.items()))

    settings = builtin.Settings(
        dataset=dataset,
        output=output,
        base=base,
        labels=tuple(labels or ()),
        corpus=tuple(corpus or ()),
        dictionary=dictionary,
        steps=max_steps,
        label_passes=label_passes,
        learning_rate=learning_rate or builtin.Settings.learning_rate,
        seed=seed,
        device=device,
    )
    builtin.train(settings, report)
    say(f"Use it with: polish --model {output} essay.txt")
