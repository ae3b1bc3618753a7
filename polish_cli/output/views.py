"""Ways of showing results, other than as the polished file itself."""

from collections.abc import Iterator
from enum import Enum
from typing import Any

from polish_cli.documents.base import Piece, Polished
from polish_cli.output import report
from polish_cli.output.diff import diff
from polish_cli.text.escaping import harmless_json, harmless_line


class View(Enum):
    """Each is named by its flag."""

    DIFF = "--diff"
    JSON = "--json"
    HTML = "--html"


def title(piece: Piece) -> str:
    """Return what a reader knows an essay by: where it is, and its author or id if it has one."""
    label = piece.author or piece.id
    return harmless_line(piece.where if label is None else f"{piece.where} ({label})")


def whole_lines(text: str) -> str:
    """End the last line, so that the next essay starts on its own."""
    return text if not text or text.endswith(("\n", "\r")) else text + "\n"


def headed(piece: Piece, text: str) -> str:
    """Put an essay's text under its title."""
    return f"==> {title(piece)} <==\n{whole_lines(text)}"


def diffs(polished: Polished, *, titled: bool, colour: bool) -> Iterator[str]:
    """Yield each essay with its insertions marked."""
    for piece, result in polished:
        if result:
            text = diff(result, colour)
            yield headed(piece, text) if titled else text


def json_line(piece: Piece, fields: dict[str, Any]) -> str:
    """Return an essay's line. That of a record also has its line or row, and any id."""
    extra = {"path": fields["path"], "line": piece.line, "id": piece.id}
    known = {key: value for key, value in extra.items() if value is not None}
    return harmless_json(known | fields) + "\n"


def json_lines(polished: Polished, path: str) -> Iterator[str]:
    """Yield a line for each essay."""
    return (json_line(piece, result.to_dict(path)) for piece, result in polished if result)


def articles(polished: Polished) -> Iterator[str]:
    """Yield each essay's part of the HTML report."""
    return (report.article(title(piece), result) for piece, result in polished if result)
