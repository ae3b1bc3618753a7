"""`polish train`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from polish_cli.cli.flags import (
    DeviceOption,
    DictionaryOption,
    LtpModelOption,
    OptionalParserOption,
    SeedOption,
)
from polish_cli.cli.terminal import quoted, say
from polish_cli.engines.longlm.manifest import SHORTEST_LIMIT, Variant
from polish_cli.errors import PolishError, missing_extra
from polish_cli.options import Device, EngineName
from polish_cli.training.longlm.settings import Precision, Settings

_BUILTIN, _LONGLM = "Built-in engine", "LongLM"


def _count(purpose: str, default: int, least: int = 1) -> Any:
    described = f"{purpose}; else {default}."
    return Option(min=least, metavar="N", help=described, rich_help_panel=_LONGLM)


def train(
    dataset: Annotated[Path, Argument(metavar="DIR", help="A folder from polish dataset.")],
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="The model folder.")],
    engine: Annotated[
        EngineName | None,
        Option(help="What to train; else longlm, unless --base is a built-in model."),
    ] = None,
    base: Annotated[
        str | None,
        Option(
            metavar="MODEL",
            help="For longlm: a hub id, a folder, or tiny or small to start from scratch. "
            "For builtin: a model folder or a Chinese BERT; else the shipped model.",
        ),
    ] = None,
    max_steps: Annotated[int | None, Option(min=1, help="Steps, in place of whole epochs.")] = None,
    learning_rate: Annotated[float | None, Option(min=0, help="Peak learning rate.")] = None,
    device: DeviceOption = Device.AUTO,
    seed: SeedOption = 0,
    variant: Annotated[
        Variant | None, Option(help="The paper's system; else full.", rich_help_panel=_LONGLM)
    ] = None,
    epochs: Annotated[int | None, _count("Passes over the examples", Settings.epochs)] = None,
    batch_size: Annotated[int | None, _count("Examples in a step", Settings.batch_size)] = None,
    device_batch_size: Annotated[
        int | None, _count("Most examples on a device at once", Settings.device_batch_size)
    ] = None,
    max_input: Annotated[
        int | None, _count("Most input tokens", Settings.max_input, SHORTEST_LIMIT)
    ] = None,
    max_output: Annotated[
        int | None, _count("Most output tokens", Settings.max_output, SHORTEST_LIMIT)
    ] = None,
    save_steps: Annotated[
        int | None, _count("Steps between checkpoints", Settings.save_steps)
    ] = None,
    precision: Annotated[
        Precision | None,
        Option(help="auto is bf16 where the hardware has it.", rich_help_panel=_LONGLM),
    ] = None,
    parser: OptionalParserOption = None,
    ltp_model: LtpModelOption = None,
    labels: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="Keep labels: a file or folder.", rich_help_panel=_BUILTIN),
    ] = None,
    corpus: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="The corpus that labels point at.", rich_help_panel=_BUILTIN),
    ] = None,
    label_passes: Annotated[
        float | None,
        Option(min=0, help="Passes over the labels; else 1.", rich_help_panel=_BUILTIN),
    ] = None,
    dictionary: DictionaryOption = None,
) -> None:
    """Train a model on a dataset. Run it again after an interruption and it resumes.

    Example: polish train data --base thu-coai/LongLM-large -o my-model
    """
    if learning_rate is not None and not 0 < learning_rate < float("inf"):
        raise PolishError("--learning-rate must be above 0")
    for_longlm = _given(
        variant=variant,
        epochs=epochs,
        batch_size=batch_size,
        device_batch_size=device_batch_size,
        max_input=max_input,
        max_output=max_output,
        save_steps=save_steps,
        precision=precision,
        parser=parser,
        ltp_model=ltp_model,
    )
    for_builtin = _given(
        labels=labels and tuple(labels),
        corpus=corpus and tuple(corpus),
        label_passes=label_passes,
        dictionary=dictionary,
    )
    shared = _given(
        dataset=dataset,
        output=output,
        base=base,
        learning_rate=learning_rate,
        seed=seed,
        device=device,
    )
    engine = engine or _engine_of(base)
    if engine == EngineName.RETRIEVE:
        raise PolishError("the retrieve engine has no model to train: see polish index")
    for name in for_builtin if engine == EngineName.LONGLM else for_longlm:
        raise PolishError(f"--{name.replace('_', '-')} does not apply to the {engine} engine")
    if epochs and max_steps:
        raise PolishError("--epochs and --max-steps cannot be used together")
    if engine == EngineName.BUILTIN:
        _train_builtin(**shared, **for_builtin, steps=max_steps)
    elif not _train_longlm(**shared, **for_longlm, max_steps=max_steps):
        return
    say(f"Use it with: polish --model {quoted(output)} essay.txt")


def _given(**flags: Any) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def _engine_of(base: str | None) -> EngineName:
    from polish_cli.engines.loading import engine_of

    return engine_of(base) if base else EngineName.LONGLM


def _train_longlm(**settings: Any) -> bool:
    if not settings.get("base"):
        raise PolishError(
            "name what to start from: --base thu-coai/LongLM-large, a folder, tiny or small; "
            "or use --engine builtin"
        )
    try:
        from polish_cli.training.longlm import train as longlm
    except ModuleNotFoundError as error:
        raise missing_extra("longlm", "training") from error
    return longlm.train(Settings(**settings), say)


def _train_builtin(**settings: Any) -> None:
    try:
        from polish_cli.training.builtin import train as builtin
    except ModuleNotFoundError as error:
        raise missing_extra("longlm", "training") from error

    def report(step: int, steps: int, losses: dict[str, float]) -> None:
        say(f"step {step}/{steps}  " + "  ".join(f"{k} {v:.3f}" for k, v in losses.items()))

    builtin.train(builtin.Settings(**settings), report)
