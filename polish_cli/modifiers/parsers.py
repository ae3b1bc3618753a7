"""Choosing a parser."""

import json
from pathlib import Path

from polish_cli.errors import PolishError, missing_extra
from polish_cli.modifiers.parsing import Parser, TagParser
from polish_cli.options import ParserName

DEFAULT_LTP_MODEL = "LTP/small"


def load_parser(
    name: ParserName | None, ltp_model: str | None = None, recorded: str = ParserName.TAGS
) -> Parser:
    """Return the parser that `choose_parser` picks."""
    _, ltp_model = choose_parser(name, ltp_model, recorded)
    if ltp_model is None:
        return TagParser()
    try:
        from polish_cli.modifiers.ltp_parser import LtpParser
    except ModuleNotFoundError as error:
        raise missing_extra("ltp", "--parser ltp") from error
    return LtpParser(ltp_model)


def choose_parser(
    name: ParserName | None, ltp_model: str | None, recorded: str
) -> tuple[ParserName, str | None]:
    """Return a parser's name and, for LTP, its model.

    What the arguments leave open follows `recorded`: the `name` of the parser that a dataset or a
    checkpoint was made with, which is `tags`, or `ltp:` and the model.
    """
    recorded_name, _, recorded_model = recorded.partition(":")
    if ParserName.named(name or recorded_name) == ParserName.LTP:
        return ParserName.LTP, ltp_model or recorded_model or DEFAULT_LTP_MODEL
    if ltp_model:
        raise PolishError("--ltp-model needs --parser ltp")
    return ParserName.TAGS, None


def recorded_parser(manifest: Path) -> str:
    """Return the parser that a dataset's manifest names."""
    return str(json.loads(manifest.read_bytes()).get("parser", ParserName.TAGS))
