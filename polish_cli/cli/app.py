"""The entry point: the commands, and how every run ends."""

import os
import sys
from collections.abc import Callable
from typing import Any

import typer
from typer.core import TyperGroup

from polish_cli.cli.corpus import dataset, index
from polish_cli.cli.evaluate import evaluate
from polish_cli.cli.lookup import lookup
from polish_cli.cli.polish import polish
from polish_cli.cli.serve import serve
from polish_cli.cli.terminal import say
from polish_cli.cli.train import train
from polish_cli.cli.trim import trim
from polish_cli.errors import PolishError

SUBCOMMANDS: dict[str, Callable[..., None]] = {
    "trim": trim,
    "serve": serve,
    "lookup": lookup,
    "index": index,
    "dataset": dataset,
    "train": train,
    "eval": evaluate,
}
_INTERRUPTED = 130


class _DefaultGroup(TyperGroup):
    """Runs `polish` itself unless the first argument names a subcommand."""

    def make_context(self, info_name: str | None, args: list[str], *rest: Any, **extra: Any) -> Any:
        if not (args and args[0] in self.commands):
            return self.commands["polish"].make_context(info_name, args, *rest, **extra)
        return super().make_context(info_name, args, *rest, **extra)

    def invoke(self, ctx: Any) -> Any:
        return super().invoke(ctx) if ctx.command is self else ctx.command.invoke(ctx)


app = typer.Typer(
    cls=_DefaultGroup,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(
    hidden=True,
    epilog=f"Other commands: {', '.join(SUBCOMMANDS)}. See polish COMMAND --help.",
    context_settings={"help_option_names": ["-h", "--help"]},
)(polish)
for _name, _command in SUBCOMMANDS.items():
    app.command(_name)(_command)


def main() -> None:
    """Run the command line. Exit with 0 when done, 1 when a search finds nothing, 2 on an error."""
    # Our arrays are small; a thread pool for them would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        status = app(prog_name="polish", standalone_mode=False)
    except (KeyboardInterrupt, typer.Abort):
        status = _INTERRUPTED
    except (PolishError, OSError) as error:
        say(f"polish: {error}")
        status = 2
    except typer.TyperException as error:
        say(f"polish: {' '.join(error.format_message().split())}")
        status = 2
    sys.exit(status)
