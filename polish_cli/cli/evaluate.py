"""`polish eval`."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from polish_cli.cli import score_tables
from polish_cli.cli.flags import (
    DeviceOption,
    DictionaryOption,
    LtpModelOption,
    OptionalParserOption,
    SeedOption,
)
from polish_cli.cli.terminal import emit, quoted, say, tracked
from polish_cli.errors import PolishError, missing_extra
from polish_cli.options import Amount, Device, EngineChoice, EngineName, Options

if TYPE_CHECKING:
    from polish_cli.evaluation.comparison import Outcome

_RATING = "Rating by people"
_RATED_INPUTS = 100  # as in section 5.4

Reports = list[dict[str, Any]]


def evaluate(
    dataset: Annotated[
        Path | None, Argument(metavar="[DIR]", help="A folder from polish dataset.")
    ] = None,
    engines: Annotated[
        list[EngineName] | None,
        Option("--engine", help="An engine to compare; repeatable. Else builtin and retrieve."),
    ] = None,
    models: Annotated[
        list[str] | None,
        Option("--model", metavar="MODEL", help="A model from polish train; repeatable."),
    ] = None,
    raw: Annotated[bool, Option("--raw", help="Bypass selection, as the paper does.")] = False,
    amount: Annotated[Amount | None, Option(help="Selection's amount; else normal.")] = None,
    limit: Annotated[
        int | None, Option(min=1, help="Sample this many of each test set; 100 for a sheet.")
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="DIR", help="Also write each system's outputs here.")
    ] = None,
    outputs: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Score JSONL rows of source, output and references instead."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON line per system.")] = False,
    sheet: Annotated[
        Path | None,
        Option(metavar="CSV", help="Write a blind sheet of Test-Real.", rich_help_panel=_RATING),
    ] = None,
    ratings: Annotated[
        list[Path] | None,
        Option(metavar="CSV", help="One rater's sheet; repeatable.", rich_help_panel=_RATING),
    ] = None,
    key: Annotated[
        Path | None,
        Option(metavar="FILE", help="The key written with the sheet.", rich_help_panel=_RATING),
    ] = None,
    dictionary: DictionaryOption = None,
    device: DeviceOption = Device.AUTO,
    parser: OptionalParserOption = None,
    ltp_model: LtpModelOption = None,
    seed: SeedOption = 0,
) -> None:
    """Compare engines and models on a dataset, score a file of outputs, or sum up ratings.

    Example: polish eval data --engine retrieve --model my-model --raw
    """
    if sum(map(bool, (dataset, outputs, ratings))) != 1:
        raise PolishError("name one of: a dataset folder, --outputs FILE, or --ratings CSV")
    if bool(ratings) != bool(key):
        raise PolishError("--ratings and --key go together; the key was written beside the sheet")
    if dataset is None:
        running: dict[str, object] = {"engine": engines, "model": models, "dictionary": dictionary}
        running |= {"raw": raw, "amount": amount, "limit": limit, "save": save, "sheet": sheet}
        for flag in (flag for flag, value in running.items() if value):
            raise PolishError(f"--{flag} needs a dataset folder")
        paths = ratings or outputs or []
        _finish(_rate(paths, key, as_json) if key else _score(paths, as_json), as_json)
        return
    if raw and amount:
        raise PolishError("--raw bypasses selection, so it takes no --amount")
    if sheet and (as_json or save):
        raise PolishError("--sheet prints no scores: drop --json and --save")
    choices = [
        EngineChoice(name, model, dictionary, device, parser, ltp_model)
        for name, model in _systems(engines or [], models or [])
    ]
    options = Options(amount or Amount.NORMAL, seed)
    if sheet:
        _write_sheet(sheet, dataset, choices, options, raw, limit or _RATED_INPUTS)
    else:
        _finish(_compare(dataset, choices, options, raw, limit, save, as_json), as_json)


def _systems(
    engines: list[EngineName], models: list[str]
) -> list[tuple[EngineName | None, str | None]]:
    from polish_cli.engines.loading import engine_of
    from polish_cli.engines.longlm.manifest import open_checkpoint

    checkpoints = [model for model in models if engine_of(model) == EngineName.LONGLM]
    for model in checkpoints:  # A mistyped name should not wait for the systems before it.
        open_checkpoint(model)
    if not engines and not models:
        engines = [EngineName.BUILTIN, EngineName.RETRIEVE]
    named = [each for each in engines if each != EngineName.LONGLM or not checkpoints]
    return list(dict.fromkeys([*((e, None) for e in named), *((None, m) for m in models)]))


def _compare(
    dataset: Path,
    choices: Sequence[EngineChoice],
    options: Options,
    raw: bool,
    limit: int | None,
    save: Path | None,
    as_json: bool,
) -> Reports:
    from polish_cli.evaluation.comparison import TEST_SETS, compare, read_inputs
    from polish_cli.evaluation.measures import measure

    inputs = read_inputs(dataset, TEST_SETS, limit, options.seed)
    for split in (split for split in TEST_SETS if split not in inputs):
        say(f"polish: {split} has no examples")
    if save:
        save.mkdir(parents=True, exist_ok=True)
    reports: Reports = []
    for number, each in enumerate(compare(choices, dataset, inputs, options, raw, tracked), 1):
        scores = {split: measure(rows) for split, rows in each.rows.items()}
        reports.append({"system": each.name, **scores, "signature": each.signature})
        if save:
            _save(save, number, each)
    for split in () if as_json else inputs:
        score_tables.print_scores(split.title(), {each["system"]: each[split] for each in reports})
    return reports


def _save(folder: Path, number: int, outcome: "Outcome") -> None:
    from polish_cli.evaluation.rows import write_rows

    name = re.sub(r"\W+", "-", Path(outcome.name).name)
    for split, rows in outcome.rows.items():
        write_rows(folder / f"{number}-{name}.{split}.jsonl", rows)


def _write_sheet(
    path: Path,
    dataset: Path,
    choices: Sequence[EngineChoice],
    options: Options,
    raw: bool,
    size: int,
) -> None:
    from polish_cli.corpus.examples import TEST_REAL
    from polish_cli.evaluation.comparison import compare, read_inputs
    from polish_cli.evaluation.sheets import key_path, write_sheet

    if not path.parent.is_dir():
        raise PolishError(f"{path.parent}: no such folder")
    if path.exists() or key_path(path).exists():
        raise PolishError(f"{path} or its key exists, and ratings may depend on it: name a new one")
    inputs = read_inputs(dataset, [TEST_REAL], size, options.seed)
    outcomes = list(compare(choices, dataset, inputs, options, raw, tracked))
    outputs = {each.name: [row.output for row in each.rows[TEST_REAL]] for each in outcomes}
    signatures = {each.name: each.signature for each in outcomes}
    count = write_sheet(path, inputs[TEST_REAL], outputs, signatures)
    say(f"Wrote {count} rows for {len(inputs[TEST_REAL])} inputs. Copy {path} for each rater.")
    key = quoted(key_path(path))
    say(f"Keep the key back, then run: polish eval --key {key} --ratings A.csv --ratings B.csv")


def _score(paths: Sequence[Path], as_json: bool) -> Reports:
    from polish_cli.evaluation.measures import measure, signature
    from polish_cli.evaluation.rows import read_rows

    reports: Reports = []
    for path in paths:
        rows = read_rows(path)
        counts = sorted({len(row.references) for row in rows})
        settings = {"examples": len(rows), "references": "+".join(map(str, counts))}
        reports.append({"system": str(path), **measure(rows), "signature": signature(settings)})
    if not as_json:
        score_tables.print_scores("", {each["system"]: each for each in reports})
    return reports


def _rate(paths: Sequence[Path], key_file: Path, as_json: bool) -> Reports:
    from polish_cli.evaluation.sheets import SCALES, read_key, read_ratings

    if len({path.resolve() for path in paths}) < len(paths):
        raise PolishError("--ratings names one sheet twice, which would inflate the agreement")
    key = read_key(key_file)
    raters = [read_ratings(path, key) for path in paths]
    try:
        from polish_cli.evaluation.ratings import summarise
    except ModuleNotFoundError as error:
        raise missing_extra("eval", "--ratings") from error
    reports = summarise(key, raters)
    if not as_json:
        score_tables.print_ratings(reports, list(SCALES))
    return reports


def _finish(reports: Reports, as_json: bool) -> None:
    if as_json:
        emit("".join(json.dumps(each, ensure_ascii=False) + "\n" for each in reports))
    else:
        score_tables.print_signatures(reports)
