"""`polish trim`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from polish_cli.cli.flags import (
    ColourOption,
    DictionaryOption,
    EncodingOption,
    FieldOption,
    FormatOption,
)
from polish_cli.cli.terminal import Colour, emit, ending_promptly, say
from polish_cli.errors import PolishError


def trim(
    files: Annotated[
        list[Path] | None,
        Argument(
            metavar="[FILE]...",
            readable=False,
            help="Files or folders, in any format that polish reads. "
            "Standard input if there is none, or for -.",
        ),
    ] = None,
    everything: Annotated[
        bool, Option("--all", help="Delete every modifier that can go, good ones too.")
    ] = False,
    show_diff: Annotated[bool, Option("--diff", help="Mark the deletions.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print one JSON line per essay.")] = False,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE", help="Write to this text file.")
    ] = None,
    kind: FormatOption = None,
    encoding: EncodingOption = None,
    field: FieldOption = None,
    dictionary: DictionaryOption = None,
    colour: ColourOption = Colour.AUTO,
) -> None:
    """Delete piled-up, repeated and empty modifiers. The result is text, in UTF-8.

    Example: polish trim essay.txt --diff
    """
    from polish_cli.batch import plan
    from polish_cli.documents.atomic import replacing
    from polish_cli.documents.formats import Format, format_of
    from polish_cli.documents.sources import STDIN, Handling, compressed, opened
    from polish_cli.output import views
    from polish_cli.output.diff import deletion_diff
    from polish_cli.text.escaping import harmless
    from polish_cli.trimming.trimmer import Trimmer

    if show_diff and as_json:
        raise PolishError("--diff and --json cannot be used together")
    jobs = plan.joined(files or [STDIN])
    if output == Path("-"):
        output = None
    if output:
        plan.check_spares_inputs([output], jobs)
        if format_of(output.name) in (Format.DOCX, Format.XLSX, Format.CSV):
            raise PolishError(f"{output}: trim writes text, not {output.suffix} files")
    trimmer = Trimmer(everything=everything, dictionary=dictionary)
    on_screen = not output and sys.stdout.isatty()
    deleted = 0

    def shown(path: Path) -> Iterator[str]:
        nonlocal deleted
        with opened(path, Handling(kind, encoding, field)) as (found, source):
            many = len(jobs) > 1 or found.has_records
            for piece in source.pieces():
                if piece.problem:
                    raise PolishError(piece.problem)
                if piece.text is None:
                    continue
                result = trimmer.trim(piece.text, protected=piece.protected)
                deleted += len(result.deletions)
                if as_json:
                    yield views.json_line(piece, result.to_dict(str(path)))
                    continue
                if show_diff:
                    text = deletion_diff(result.source, result.spans, colour.applies(on_screen))
                    text = views.headed(piece, text) if many else text
                else:
                    text = harmless(result.text) if on_screen else result.text
                yield views.whole_lines(text) if many or on_screen else text

    texts = (text for job in jobs for text in shown(job.path))
    with ending_promptly():
        if output:
            with (
                replacing(output) as temporary,
                temporary.open("wb") as file,
                compressed(file, output.name, "wb") as stream,
            ):
                stream.writelines(text.encode(errors="backslashreplace") for text in texts)
        else:
            for text in texts:
                emit(text)
    if not deleted and sys.stderr.isatty():
        say("polish: nothing was deleted" + "; --all deletes good modifiers too" * (not everything))
