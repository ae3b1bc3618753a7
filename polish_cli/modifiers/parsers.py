"""Choosing a parser."""

from polish_cli.errors import PolishError
from polish_cli.modifiers.parsing import Parser, TagParser
from polish_cli.options import ParserName


def load_parser(name: ParserName, ltp_model: str | None = None) -> Parser:
    """Return the named parser."""
    if name != ParserName.TAGS or ltp_model:
        raise PolishError("only --parser tags is available")
    return TagParser()
