"""How a command describes itself, in `--help`, the man pages and the reference alike.

Typer's own help shows Python types, such as <bool> for a flag, and takes 0.15 s to draw.
"""

import inspect
import re
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperOption

_NUMBERS = {int: "N", float: "NUMBER"}
_WIDEST_TERM = 24


class HelpedCommand(TyperCommand):
    """A command whose description is available as plain data."""

    def synopses(self) -> list[str]:
        """Return each way of calling the command."""
        required = [p for p in self.params if isinstance(p, TyperOption) and p.required]
        words = [
            *(_value(each) for each in self.params if isinstance(each, TyperArgument)),
            *(f"{each.opts[0]} {_value(each)}" for each in required),
        ]
        return [" ".join([str(self.name), "[OPTIONS]", *words])]

    def paragraphs(self) -> list[str]:
        """Return the paragraphs of the docstring, each on one line."""
        return [" ".join(each.split()) for each in inspect.cleandoc(self.help or "").split("\n\n")]

    def sections(self) -> dict[str, list[tuple[str, str]]]:
        """Return the (term, meaning) rows under each heading."""
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for each in self.params:
            if isinstance(each, TyperArgument):
                sections["Arguments"].append((_value(each), each.help or ""))
            elif isinstance(each, TyperOption) and not each.hidden:
                term = f"{', '.join(each.opts)} {_value(each)}".strip()
                rows = sections.setdefault(each.rich_help_panel or "Options", [])
                rows.append((term, _meaning(each)))
        sections["Options"].append(("-h, --help", "Show the help."))
        return {heading: rows for heading, rows in sections.items() if rows}

    def format_help(self, ctx: Any, formatter: Any) -> None:
        """Write the `--help` page."""
        for number, synopsis in enumerate(self.synopses()):
            formatter.write(f"{'   or' if number else 'Usage'}: {synopsis}\n")
        for paragraph in self.paragraphs():
            formatter.write_paragraph()
            if is_example(paragraph):
                formatter.write(f"{paragraph}\n")  # An example stays on one line, to be copied.
            else:
                formatter.write_text(paragraph)
        for heading, rows in self.sections().items():
            with formatter.section(heading):
                formatter.write_dl(rows, col_max=_WIDEST_TERM)
        formatter.write(f"\nMore in: man {str(self.name).replace(' ', '-')}\n")


def is_example(paragraph: str) -> bool:
    """Say whether a paragraph of a command's docstring is a caption and a command line."""
    return re.match(r"[\w ]+: (?:.*\| )?polish ", paragraph) is not None


def _value(parameter: TyperArgument | TyperOption) -> str:
    kind = parameter.type_descriptor
    if parameter.metavar:
        return parameter.metavar
    if isinstance(parameter, TyperOption) and parameter.is_flag:
        return ""
    if kind.choices:
        return "|".join(kind.choices)
    return _NUMBERS.get(kind.item_type, parameter.name.upper())


def _meaning(option: TyperOption) -> str:
    shown = not option.is_flag and option.default is not None
    return (option.help or "") + f" Default: {option.default}." * shown
