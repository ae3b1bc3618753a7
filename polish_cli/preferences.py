"""The user's standing choices, in one TOML file."""

import os
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from polish_cli.documents.atomic import cannot_write, replacing
from polish_cli.documents.text import read_text
from polish_cli.errors import PolishError
from polish_cli.options import Amount, EngineName

FORMAT_VERSION = 1
_KEYS = ("version", "amount", "model", "dictionary", "avoid", "protect")


@dataclass(frozen=True)
class Preferences:
    """What the file says, with the defaults for what it leaves out."""

    amount: Amount = Amount.NORMAL
    model: str | None = None
    dictionary: Path | None = None
    avoid: tuple[str, ...] = ()
    protect: tuple[str, ...] = ()


def preferences_path() -> Path:
    """Return where the file is or would be: at $POLISH_CONFIG, or in the platform's usual place."""
    if chosen := os.environ.get("POLISH_CONFIG"):
        return Path(chosen)
    from platformdirs import user_config_path

    return user_config_path("polish", appauthor=False, roaming=True) / "config.toml"


def split_words(entries: Iterable[str]) -> tuple[str, ...]:
    """Return the words of entries that may each list several, as in 美丽、漂亮."""
    return tuple(word for entry in entries for word in re.findall(r"[^\s,，、;；]+", entry))


def read_preferences(path: Path) -> Preferences:
    """Read the file, if there is one. Its relative paths start from its own folder."""
    if not path.is_file():
        return Preferences()
    try:
        return _checked(tomllib.loads(read_text(path)), path.parent)
    except tomllib.TOMLDecodeError as error:
        raise PolishError(
            f"{path}: not valid TOML: {error}; use ASCII punctuation, "
            "and 'single quotes' around Windows paths"
        ) from error
    except ValueError as error:
        raise PolishError(f"{path}: {error}") from error


def _checked(table: dict[str, Any], folder: Path) -> Preferences:
    if table.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise ValueError(f"version is {table['version']!r}; this polish reads {FORMAT_VERSION}")
    if unknown := [key for key in table if key not in _KEYS]:
        raise ValueError(f'unknown setting "{unknown[0]}"; there are {", ".join(_KEYS)}')

    def text(key: str) -> str:
        if not isinstance(value := table.get(key, ""), str):
            raise ValueError(f"{key} must be a string, in quotation marks")
        return value.strip()

    def texts(key: str) -> tuple[str, ...]:
        values = table.get(key, [])
        if not (isinstance(values, list) and all(isinstance(each, str) for each in values)):
            raise ValueError(f'{key} must be a list of strings, such as ["美丽", "轻轻"]')
        return tuple(values)

    def located(key: str) -> Path:
        return folder / os.path.expanduser(text(key))  # noqa: PTH111 (Path's raises on ~nobody)

    # A model that is not on disk may be a hub id.
    model = str(located("model")) if text("model") and located("model").exists() else text("model")
    return Preferences(
        Amount(text("amount").lower() or Amount.NORMAL),
        model or None,
        located("dictionary") if text("dictionary") else None,
        split_words(texts("avoid")),
        texts("protect"),
    )


def with_preferences(
    *,
    no_config: bool = False,
    amount: Amount | None = None,
    engine: EngineName | None = None,
    model: str | None = None,
    dictionary: Path | None = None,
    avoid: Iterable[str] | None = None,
    protect: Iterable[str] | None = None,
    **others: Any,
) -> dict[str, Any]:
    """Return the arguments of Polisher. A flag replaces the file's value, or adds to its list."""
    preferred = Preferences() if no_config else read_preferences(preferences_path())
    # Naming an engine that can do without a model asks for it as shipped.
    preferred_model = preferred.model if engine in (None, EngineName.LONGLM) else None
    return {
        "amount": amount or preferred.amount,
        "engine": engine,
        "model": model or preferred_model,
        "dictionary": dictionary or preferred.dictionary,
        "avoid": (*preferred.avoid, *split_words(avoid or ())),
        "protect": (*preferred.protect, *(protect or ())),
        **others,
    }


def remember_to_avoid(path: Path, words: Iterable[str]) -> None:
    """Add words to `avoid`, keeping the file's comments and layout."""
    import tomlkit

    known = read_preferences(path).avoid
    document = tomlkit.parse(read_text(path) if path.is_file() else "")
    document.setdefault("version", FORMAT_VERSION)
    document.setdefault("avoid", []).extend(word for word in words if word not in known)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(path, error) from error
    with replacing(path) as temporary:
        temporary.write_bytes(tomlkit.dumps(document).encode())
