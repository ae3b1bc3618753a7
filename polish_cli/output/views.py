"""Ways of showing results, other than as the polished file itself."""

from collections.abc import Iterator
from enum import Enum

from polish_cli.documents.base import Piece, Polished
from polish_cli.output import report
from polish_cli.output.diff import diff, harmless_json, harmless_line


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


def diffs(polished: Polished, *, headed: bool, colour: bool) -> Iterator[str]:
    """Yield each essay with its insertions marked."""
    for piece, result in polished:
        if result:
            text = diff(result, colour)
            yield f"==> {title(piece)} <==\n{whole_lines(text)}" if headed else text


def json_lines(polished: Polished, path: str) -> Iterator[str]:
    """Yield a line for each essay. That of a record also has its line or row, and any id."""
    for piece, result in polished:
        if result:
            extra = {"line": piece.line, "id": piece.id}
            known = {key: value for key, value in extra.items() if value is not None}
            yield harmless_json({"path": path, **known, **result.to_dict(path)}) + "\n"


def articles(polished: Polished) -> Iterator[str]:
    """Yield each essay's part of the HTML report."""
    return (report.article(title(piece), result) for piece, result in polished if result)
