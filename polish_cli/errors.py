"""The one exception that callers need to catch."""


class PolishError(Exception):
    """A problem that the user can fix. The message is one line and names the cause."""


def missing_extra(extra: str, purpose: str) -> PolishError:
    """Return the error for a feature whose optional dependencies are not installed."""
    return PolishError(
        f"{purpose} needs the [{extra}] extra: "
        f'run pip install ".[{extra}]" in a clone of the polish repository'
    )
