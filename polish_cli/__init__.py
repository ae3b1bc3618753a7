"""Make Chinese essays more vivid by inserting fitting modifiers.

from polish_cli import Polisher

Polisher().polish("小鸟在树上唱歌。").text
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from polish_cli.errors import PolishError

if TYPE_CHECKING:
    from polish_cli.edits import Edit, Result
    from polish_cli.options import Amount
    from polish_cli.polisher import Polisher
    from polish_cli.trimming.trimmer import Trimmed, Trimmer

__version__ = "0.1.0"
__all__ = ["Amount", "Edit", "PolishError", "Polisher", "Result", "Trimmed", "Trimmer"]

# Imported on first use, so that `polish --help` does not wait for the model's libraries.
_HOMES = {
    "Amount": "options",
    "Edit": "edits",
    "Result": "edits",
    "Polisher": "polisher",
    "Trimmed": "trimming.trimmer",
    "Trimmer": "trimming.trimmer",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
