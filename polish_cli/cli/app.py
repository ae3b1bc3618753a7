"""The entry point: the commands, and how every run ends."""

import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, cast

import typer

from polish_cli.cli.terminal import INTERRUPTED, say
from polish_cli.cli.usage import HelpedCommand
from polish_cli.errors import PolishError


class Subcommand(NamedTuple):
    """A function in polish_cli.cli, which is imported only to be run, and its line in the help."""

    module: str
    function: str
    summary: str


SUBCOMMANDS = {
    "trim": Subcommand("trim", "trim", "Delete piled-up, repeated and empty modifiers."),
    "serve": Subcommand("serve", "serve", "Polish and review in a web page, or over a JSON API."),
    "lookup": Subcommand("lookup", "lookup", "List a word's modifiers, or a modifier's heads."),
    "index": Subcommand("corpus", "index", "Build a dictionary from your own texts."),
    "dataset": Subcommand("corpus", "dataset", "Build training and test examples from texts."),
    "train": Subcommand("train", "train", "Train a model on a dataset."),
    "eval": Subcommand("evaluate", "evaluate", "Compare engines and models, or sum up ratings."),
}
# At Python's 700 new objects, the collector walks every library's classes many times as they load.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


class _DefaultCommand(HelpedCommand):
    """Runs `polish` itself unless the first argument names a subcommand."""

    def make_context(self, info_name: str | None, args: list[str], *rest: Any, **extra: Any) -> Any:
        if args and args[0] in SUBCOMMANDS:
            return command(args[0]).make_context(f"{info_name} {args[0]}", args[1:], *rest, **extra)
        return super().make_context(info_name, args, *rest, **extra)

    def invoke(self, ctx: Any) -> Any:
        return super().invoke(ctx) if ctx.command is self else ctx.command.invoke(ctx)

    def sections(self) -> dict[str, list[tuple[str, str]]]:
        commands = [(name, each.summary) for name, each in SUBCOMMANDS.items()]
        return {"Commands": commands, **super().sections()}

    def synopses(self) -> list[str]:
        return [*super().synopses(), "polish COMMAND [OPTIONS] ..."]


def _complete_first_word(ctx: Any, incomplete: str) -> list[Any]:
    """Offer the subcommands, and files too: a shell lists files only when offered nothing."""
    from typer.core import CompletionItem  # type: ignore[attr-defined]

    names = [name for name in SUBCOMMANDS if name.startswith(incomplete)]
    if not names or any(ctx.get_parameter_source(key).name != "DEFAULT" for key in ctx.params):
        return []
    files = sorted(path for path in Path().glob(f"{incomplete}*") if path.name[0] != ".")
    return [
        *(CompletionItem(name, help=SUBCOMMANDS[name].summary) for name in names),
        *(CompletionItem(path.name) for path in files),
    ]


def command(name: str | None = None) -> HelpedCommand:
    """Return a subcommand, or else `polish` itself."""
    module, function, _ = SUBCOMMANDS[name] if name else ("polish", "polish", "")
    app = typer.Typer(add_completion=not name, rich_markup_mode=None)
    app.command(
        f"polish {name}" if name else "polish",
        cls=HelpedCommand if name else _DefaultCommand,
        context_settings={"help_option_names": ["-h", "--help"]},
    )(getattr(import_module(f"polish_cli.cli.{module}"), function))
    built = cast(HelpedCommand, typer.main.get_command(app))
    if not name:
        built.params[0].shell_complete = _complete_first_word  # type: ignore[method-assign]
    return built


def _prepare_console() -> None:
    """Write UTF-8 whatever a pipe's code page is, and have Windows' console obey colours."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()


def main() -> None:
    """Run the command line. Exit with 0 when done, 1 when a search finds nothing, 2 on an error."""
    # Our arrays are small; a thread pool for them would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    _prepare_console()
    try:
        status = command().main(prog_name="polish", standalone_mode=False)
    except (KeyboardInterrupt, typer.Abort):
        status = INTERRUPTED
    except (PolishError, OSError) as error:
        say(f"polish: {error}")
        status = 2
    except typer.TyperException as error:
        say(f"polish: {' '.join(error.format_message().split())}")
        status = 2
    gc.freeze()  # Spares the last collections, of objects that are about to go anyway.
    sys.exit(status)
