"""Write the man pages and docs/reference.md from the command line's own help and pages.toml.

python man/build.py
"""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from polish_cli import __version__
from polish_cli.cli.app import SUBCOMMANDS, command
from polish_cli.cli.usage import is_example

ROOT = Path(__file__).parent.parent
TEXTS = tomllib.loads((ROOT / "man/pages.toml").read_text("utf-8"))
_NOTICE = "Written by man/build.py from the commands' help and man/pages.toml."
_ALWAYS = ["0", "2", "130"]
_TABLES = {"status": "Exit status", "environment": "Environment", "files": "Files"}
_COLUMNS = {"Commands": "Command", "Arguments": "Argument"}

Rows = list[tuple[str, str]]


class Page(NamedTuple):
    """All that is said of one command. Its prose marks code with backticks."""

    title: str
    summary: str
    synopses: list[str]
    paragraphs: list[str]
    options: dict[str, Rows]
    examples: dict[str, str]
    tables: dict[str, Rows]

    @property
    def name(self) -> str:
        """What `man` is asked for."""
        return self.title.replace(" ", "-")


def pages() -> Iterator[Page]:
    """Yield the page of `polish`, and then each subcommand's."""
    for name in (None, *SUBCOMMANDS):
        built, own = command(name), TEXTS["pages"][name or "polish"]
        keys = {**own, "status": sorted([*_ALWAYS, *own.get("status", [])], key=int)}
        helped = [each for each in built.paragraphs() if not is_example(each)]
        yield Page(
            str(built.name),
            SUBCOMMANDS[name].summary if name else helped[0],
            built.synopses(),
            [*helped, *own["description"].split("\n\n")],
            built.sections(),
            own["examples"],
            {table: [(key, TEXTS[table][key]) for key in keys[table]] for table in _TABLES},
        )


def _roff(text: str) -> str:
    for plain, escaped in (("\\", r"\e"), ("-", r"\-"), ("~", r"\(ti"), ("'", r"\(aq")):
        text = text.replace(plain, escaped)
    return r"\&" * text.startswith(".") + re.sub("`(.+?)`", r"\\fB\1\\fR", text)


def _roff_rows(rows: Rows) -> Iterator[str]:
    for term, meaning in rows:
        yield from (".TP", _roff(f"`{term}`"), _roff(meaning))


def man_page(page: Page, others: list[Page]) -> Iterator[str]:
    """Yield the lines of a page in the man macros."""
    yield from ('.\\" -*- coding: UTF-8 -*-', f'.\\" {_NOTICE}')
    yield f'.TH {page.name.upper()} 1 "" "polish {__version__}" "User Commands"'
    yield from (".nh", ".ad l", ".SH NAME")
    yield _roff(f"{page.name} - {page.summary[0].lower()}{page.summary[1:].rstrip('.')}")
    yield ".SH SYNOPSIS"
    yield "\n.br\n".join(
        _roff(each.replace(page.title, f"`{page.title}`")) for each in page.synopses
    )
    yield from (".SH DESCRIPTION", "\n.PP\n".join(map(_roff, page.paragraphs)))
    for heading, rows in page.options.items():
        yield f".SH {heading.upper()}" if heading in (*_COLUMNS, "Options") else f".SS {heading}"
        yield from _roff_rows(rows)
    yield ".SH EXAMPLES"
    for purpose, line in page.examples.items():
        yield from (".TP", _roff(f"{purpose}:"), _roff(f"`{line}`"))
    for table, rows in page.tables.items():
        yield f".SH {_TABLES[table].upper()}"
        yield from _roff_rows(rows) if rows else ["None."]
    yield from (".SH SEE ALSO", _roff(", ".join(f"`{each.name}`(1)" for each in others)))


def _markdown_rows(column: str, rows: Rows) -> str:
    cells = ((f"`{term}`", meaning) for term, meaning in rows)
    lines = (" | ".join(cell.replace("|", r"\|") for cell in row) for row in cells)
    return "\n".join([f"| {column} | Meaning |", "|---|---|", *(f"| {line} |" for line in lines)])


def reference(every: list[Page]) -> Iterator[str]:
    """Yield the blocks of docs/reference.md."""
    yield from ("# Reference", f"<!-- {_NOTICE} -->")
    yield (
        "Every command and flag. `man polish` and `man polish-COMMAND` say the same; they are "
        "installed\nunder the environment's `share/man`, which `man` searches while its `bin` is "
        "on the `PATH`."
    )
    for page in every:
        yield from (f"## {page.title}", "\n".join(["```text", *page.synopses, "```"]))
        yield from page.paragraphs
        for heading, rows in page.options.items():
            yield _markdown_rows(_COLUMNS.get(heading, heading), rows)
        examples = (f"# {purpose}\n{line}" for purpose, line in page.examples.items())
        yield "\n".join(["```sh", *examples, "```"])
    for table, heading in _TABLES.items():
        rows = []
        for key, meaning in TEXTS[table].items():
            users = [page.title.split()[-1] for page in every if key in dict(page.tables[table])]
            rows.append((key, meaning + f" ({', '.join(users)})" * (len(users) < len(every))))
        yield from (
            f"## {heading}",
            _markdown_rows("Status" if table == "status" else "Name", rows),
        )


def outputs() -> dict[Path, str]:
    """Return what each generated file should hold."""
    every = list(pages())
    written = {ROOT / "docs/reference.md": "\n\n".join(reference(every))}
    for page in every:
        others = [each for each in every if each is not page]
        written[ROOT / f"man/{page.name}.1"] = "\n".join(man_page(page, others))
    return {path: f"{text}\n" for path, text in written.items()}


if __name__ == "__main__":
    for path, text in outputs().items():
        path.write_text(text, "utf-8", newline="\n")
