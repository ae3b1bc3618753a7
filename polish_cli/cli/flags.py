"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from polish_cli.cli.terminal import Colour
from polish_cli.options import Device, ParserName

CorpusArgument = Annotated[
    list[Path] | None,
    Argument(
        metavar="CORPUS...",
        help='Text files, folders, or JSONL with a "text" field (also .xz, .gz). '
        "Standard input if there is none, or for -.",
        show_default=False,
    ),
]
LexiconOption = Annotated[
    Path | None,
    Option("--lexicon", metavar="FILE", help="Your own engaging words, one a line."),
]
DictionaryOption = Annotated[
    Path | None,
    Option("--dictionary", metavar="DB", help="A dictionary from polish index, in place of ours."),
]
ColourOption = Annotated[Colour, Option("--color", help="Colour the diff; auto honours NO_COLOR.")]
DeviceOption = Annotated[Device, Option("--device", help="Where LongLM and training run.")]
ParserOption = Annotated[ParserName, Option("--parser", help="How heads are found.")]
LtpModelOption = Annotated[
    str | None,
    Option("--ltp-model", metavar="MODEL", help="LTP's hub id or folder; else LTP/small."),
]
SeedOption = Annotated[int, Option("--seed", help="Seed of every random choice.")]
