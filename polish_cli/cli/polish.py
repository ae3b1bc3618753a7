"""The default command."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from polish_cli import __version__
from polish_cli.cli.flags import (
    ColourOption,
    DeviceOption,
    DictionaryOption,
    LtpModelOption,
    ParserOption,
    SeedOption,
)
from polish_cli.cli.terminal import Colour, emit, say
from polish_cli.documents.atomic import replacing
from polish_cli.documents.text import decode, read_text
from polish_cli.edits import Result
from polish_cli.errors import PolishError
from polish_cli.options import Amount, Device, EngineName, ParserName
from polish_cli.output.diff import diff, harmless


def _show_version(asked: bool) -> None:
    if asked:
        emit(f"polish {__version__}\n")
        raise Exit


def polish(
    files: Annotated[
        list[Path] | None,
        Argument(metavar="[FILE]...", help="Essays. Standard input if there is none, or for -."),
    ] = None,
    show_diff: Annotated[bool, Option("--diff", help="Mark the insertions.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print one JSON line per essay.")] = False,
    amount: Annotated[
        Amount, Option(help="How much to add; rich offers something at every place, for review.")
    ] = Amount.NORMAL,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="PATH", help="Write here, not to the screen.")
    ] = None,
    engine: Annotated[EngineName | None, Option(help="Implied by --model; else builtin.")] = None,
    model: Annotated[
        str | None, Option(metavar="PATH", help="A model made by polish train.")
    ] = None,
    dictionary: DictionaryOption = None,
    device: DeviceOption = Device.AUTO,
    parser: ParserOption = ParserName.TAGS,
    ltp_model: LtpModelOption = None,
    seed: SeedOption = 0,
    colour: ColourOption = Colour.AUTO,
    _version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Make Chinese essays more vivid by inserting fitting modifiers.

    Example: cat essay.txt | polish --diff
    """
    from polish_cli.polisher import Polisher

    if show_diff and as_json:
        raise PolishError("--diff and --json cannot be used together")
    paths = files or [Path("-")]
    if output and output.exists() and any(p.exists() and output.samefile(p) for p in paths):
        raise PolishError(f"{output}: -o would overwrite an input")
    texts = [
        decode(sys.stdin.buffer.read(), "standard input")[0]
        if str(path) == "-"
        else read_text(path)
        for path in paths
    ]
    polisher = Polisher(
        amount=amount,
        engine=engine,
        model=model,
        dictionary=dictionary,
        device=device,
        parser=parser,
        ltp_model=ltp_model,
        seed=seed,
    )
    coloured = colour.applies(not output and sys.stdout.isatty())

    def render(path: Path, result: Result) -> str:
        if as_json:
            return json.dumps(result.to_dict(str(path)), ensure_ascii=False) + "\n"
        text = diff(result, coloured) if show_diff else result.text
        if len(paths) == 1:
            return text
        heading = f"==> {harmless(str(path))} <==\n" if show_diff else ""
        return heading + text + "\n" * (not text.endswith("\n"))

    added = 0
    rendered = []
    for path, result in zip(paths, polisher.polish_many(texts), strict=True):
        added += len(result.edits)
        if output:
            rendered.append(render(path, result))
        else:
            emit(render(path, result))
    if output:
        with replacing(output) as temporary:
            temporary.write_bytes("".join(rendered).encode())
    if not added and sys.stderr.isatty():
        say("polish: nothing was added" + "; try --amount rich" * (amount != Amount.RICH))
