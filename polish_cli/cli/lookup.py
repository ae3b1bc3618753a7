"""`polish lookup`."""

from typing import Annotated

from typer import Argument, Exit, Option

from polish_cli.cli.flags import DictionaryOption
from polish_cli.cli.terminal import emit, ending_promptly, say
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.text.escaping import harmless


def lookup(
    word: Annotated[str, Argument(help="A noun or verb, or a modifier.")],
    dictionary: DictionaryOption = None,
    limit: Annotated[int, Option(min=0, help="Most lines of each kind; 0 for all.")] = 30,
) -> None:
    """List a word's modifiers or, for a modifier, its heads, commonest first.

    Each line has the modifier, the head and their count. Exits with 1 if there is none.

    Example: polish lookup 阳光
    """
    source = Dictionary(dictionary)
    word = word.strip()
    kinds = sorted(
        (source.modifiers(word), source.heads(word)),
        key=lambda pairs: -sum(pair.occurrences for pair in pairs),
    )
    if not any(kinds):
        say(f"polish: {word} is not in the dictionary")
        raise Exit(1)
    lines = (
        f"{pair.modifier}\t{pair.head}\t{pair.occurrences}"
        + "\tmodel-written" * (not pair.occurrences)
        for pairs in kinds
        for pair in pairs[: limit or None]
    )
    with ending_promptly():  # Else a closed pipe gives status 1, as if nothing had been found.
        emit(harmless("\n".join(lines)) + "\n")
