"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from polish_cli.cli.terminal import Colour
from polish_cli.documents.formats import Format
from polish_cli.options import Amount, Device, EngineName, ParserName

FILES, PREFERENCES = "Files and records", "Preferences"  # panels of the help


def as_typed(argument: str) -> str:
    """Recover the Chinese in an argument, which Python cannot decode in an ASCII locale."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


CorpusArgument = Annotated[
    list[Path] | None,
    Argument(
        metavar="[CORPUS]...",
        help="Folders, or text, Markdown, Word, JSONL (also .xz, .gz), CSV or Excel files. "
        "Standard input (text or JSONL) if there is none, or for -.",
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
OptionalParserOption = Annotated[
    ParserName | None,
    Option("--parser", help="How heads are found; else as the model was trained."),
]
LtpModelOption = Annotated[
    str | None,
    Option("--ltp-model", metavar="MODEL", help="LTP's hub id or folder; else LTP/small."),
]
FormatOption = Annotated[
    Format | None,
    Option(
        "--format",
        metavar="FORMAT",
        rich_help_panel=FILES,
        help="text, markdown, docx, jsonl, csv or xlsx; else told by the file's name.",
    ),
]
EncodingOption = Annotated[
    str | None,
    Option(
        "--encoding", metavar="NAME", rich_help_panel=FILES, help="Such as gb18030; else detected."
    ),
]
FieldOption = Annotated[
    str | None,
    Option(
        "--field",
        parser=as_typed,
        metavar="NAME",
        rich_help_panel=FILES,
        help='The field or column of the essays; else "text".',
    ),
]
AmountOption = Annotated[
    Amount | None,
    Option(
        "--amount",
        help="How much to add; else normal. rich offers something at every place, for review.",
    ),
]
EngineOption = Annotated[
    EngineName | None, Option("--engine", help="Implied by --model; else builtin.")
]
ModelOption = Annotated[
    str | None, Option("--model", metavar="PATH", help="A model made by polish train.")
]
AvoidOption = Annotated[
    list[str] | None,
    Option(
        "--avoid",
        parser=as_typed,
        metavar="WORDS",
        rich_help_panel=PREFERENCES,
        help="Never insert these; repeat it, or use commas.",
    ),
]
ProtectOption = Annotated[
    list[str] | None,
    Option(
        "--protect",
        parser=as_typed,
        metavar="PHRASE",
        rich_help_panel=PREFERENCES,
        help="Leave this phrase alone; repeat for more.",
    ),
]
NoConfigOption = Annotated[
    bool, Option("--no-config", rich_help_panel=PREFERENCES, help="Ignore the preferences file.")
]
SeedOption = Annotated[int, Option("--seed", help="Seed of every random choice.")]
