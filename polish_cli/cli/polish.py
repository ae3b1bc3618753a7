"""The default command's flags."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from polish_cli import __version__
from polish_cli.cli.flags import (
    FILES,
    PREFERENCES,
    AmountOption,
    AvoidOption,
    ColourOption,
    DeviceOption,
    DictionaryOption,
    EncodingOption,
    EngineOption,
    FieldOption,
    FormatOption,
    LtpModelOption,
    ModelOption,
    NoConfigOption,
    OptionalParserOption,
    ProtectOption,
    SeedOption,
    as_typed,
)
from polish_cli.cli.terminal import Colour, emit, ending_promptly
from polish_cli.errors import PolishError
from polish_cli.options import Device

_OUTPUT = "Output and review"


def _show_version(asked: bool) -> None:
    if asked:
        emit(f"polish {__version__}\n")
        raise Exit


def _show_config_path(asked: bool) -> None:
    if asked:
        from polish_cli.preferences import preferences_path

        emit(f"{preferences_path()}\n")
        raise Exit


def polish(
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="FILE",
            help="Folders, or text, Markdown, Word, JSONL, CSV or Excel files. "
            "Standard input if there is none, or for -.",
        ),
    ] = None,
    amount: AmountOption = None,
    show_diff: Annotated[
        bool, Option("--diff", rich_help_panel=_OUTPUT, help="Mark the insertions.")
    ] = False,
    as_json: Annotated[
        bool, Option("--json", rich_help_panel=_OUTPUT, help="Print one JSON line per essay.")
    ] = False,
    as_html: Annotated[
        bool,
        Option("--html", rich_help_panel=_OUTPUT, help="Make a printable report; save it with -o."),
    ] = False,
    interactive: Annotated[
        bool,
        Option(
            "-i", "--interactive", rich_help_panel=_OUTPUT, help="Accept or skip each suggestion."
        ),
    ] = False,
    output: Annotated[
        str | None,
        Option(
            "-o",
            "--output",
            metavar="PATH",
            rich_help_panel=_OUTPUT,
            help="Write to this file or folder.",
        ),
    ] = None,
    in_place: Annotated[
        bool, Option("-w", "--write", rich_help_panel=_OUTPUT, help="Replace each input.")
    ] = False,
    kind: FormatOption = None,
    encoding: EncodingOption = None,
    field: FieldOption = None,
    into: Annotated[
        str,
        Option(
            metavar="NAME",
            parser=as_typed,
            rich_help_panel=FILES,
            help="The field or column to add.",
        ),
    ] = "polished",
    untracked: Annotated[
        bool,
        Option(
            "--no-track",
            rich_help_panel=FILES,
            help="In Word files, insert plainly, not as tracked changes.",
        ),
    ] = False,
    redo: Annotated[
        bool,
        Option(
            "--redo", rich_help_panel=FILES, help="Polish files that an earlier run has done, too."
        ),
    ] = False,
    avoid: AvoidOption = None,
    protect: ProtectOption = None,
    no_config: NoConfigOption = False,
    _config_path: Annotated[
        bool,
        Option(
            "--config-path",
            callback=_show_config_path,
            is_eager=True,
            rich_help_panel=PREFERENCES,
            help="Show where that file is.",
        ),
    ] = False,
    engine: EngineOption = None,
    model: ModelOption = None,
    dictionary: DictionaryOption = None,
    device: DeviceOption = Device.AUTO,
    parser: OptionalParserOption = None,
    ltp_model: LtpModelOption = None,
    seed: SeedOption = 0,
    colour: ColourOption = Colour.AUTO,
    _version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Make Chinese essays more vivid by inserting fitting modifiers.

    Example: cat essay.txt | polish --diff

    A whole class: polish class/ -o polished/
    """
    from polish_cli.cli.destination import choose
    from polish_cli.cli.run import run
    from polish_cli.documents.sources import STDIN, Handling
    from polish_cli.output.views import View
    from polish_cli.preferences import with_preferences

    if interactive and as_json:
        raise PolishError("-i and --json cannot be used together")
    # An unset shell variable must not stand for the current folder, least of all with -w.
    if "" in (*(files or ()), output, field, into):
        raise PolishError("an argument is empty where a name was expected")
    views = [view for view, on in zip(View, (show_diff, as_json, as_html), strict=True) if on]
    destination = choose([Path(each) for each in files or ()] or [STDIN], views, output, in_place)
    handling = Handling(kind, encoding, field, None if destination.view else into, not untracked)
    choices = with_preferences(
        no_config=no_config,
        amount=amount,
        engine=engine,
        model=model,
        dictionary=dictionary,
        avoid=avoid,
        protect=protect,
        device=device,
        parser=parser,
        ltp_model=ltp_model,
        seed=seed,
    )
    with ending_promptly():
        raise Exit(
            run(destination, handling, choices, colour=colour, interactive=interactive, redo=redo)
        )
