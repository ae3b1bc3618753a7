"""`polish -i`: the keys and the screen. Both use the terminal itself, so pipes stay free."""

import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

from polish_cli.edits import Edit, Result
from polish_cli.errors import PolishError
from polish_cli.output.diff import diff
from polish_cli.review import Review
from polish_cli.text.escaping import harmless

_CONTEXT = 40  # characters on either side, within the paragraph
_KEYS = "[y] accept  [n] skip  [a] alternative  [x] never this word  [u] undo  [q] save and quit"
_ACTIONS: dict[str, Callable[[Review], None]] = {
    **dict.fromkeys("y\n\r", Review.accept),
    **dict.fromkeys("n ", Review.skip),
    **dict.fromkeys("a\t", Review.next_alternative),
    "x": Review.never,
    "u": Review.undo,
}
_END_OF_INPUT = "\x04"
# An arrow key sends a sequence that ends in a letter, which must not count as that letter.
_KEY = re.compile(r"\x1b[\[O][0-9;]*.|.", re.DOTALL)


def _posix_keys(terminal: int) -> Iterator[str]:
    while typed := os.read(terminal, 1024):
        # A Chinese input method may send full-width letters.
        yield from _KEY.findall(unicodedata.normalize("NFKC", typed.decode(errors="ignore")))


@contextmanager
def keyboard() -> Iterator[Iterator[str]]:
    """Yield the keys as they are pressed, and put the terminal back afterwards."""
    if not sys.stderr.isatty():
        raise PolishError("-i needs a terminal; use --diff or --html to review without one")
    if sys.platform == "win32":
        yield iter(typer.getchar, None)
        return
    import termios
    import tty

    # Standard input may be the essay, so the keys are read from where the questions appear.
    terminal = os.open(os.ttyname(2), os.O_RDONLY | os.O_NOCTTY) if not os.isatty(0) else os.dup(0)
    before = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal, termios.TCSANOW)
        yield _posix_keys(terminal)
    finally:
        termios.tcsetattr(terminal, termios.TCSANOW, before)
        os.close(terminal)


def _write(text: str) -> None:
    sys.stderr.write(text)
    sys.stderr.flush()


def _in_context(source: str, offer: Edit, accepted: tuple[Edit, ...], colour: bool) -> str:
    polished = Result.of(source, accepted).text
    at = offer.offset + sum(len(edit.text) for edit in accepted)
    before = re.split("[\r\n]", polished[max(at - _CONTEXT, 0) : at])[-1]
    after = re.split("[\r\n]", polished[at : at + _CONTEXT])[0]
    line = diff(Result.of(before + after, [Edit(len(before), offer.text, "", 0)]), colour)
    return "…" * (len(before) == _CONTEXT) + line.strip() + "…" * (len(after) == _CONTEXT)


class Reviewer:
    """Asks about each essay in turn. Once the user has quit, nothing more is accepted."""

    def __init__(self, keys: Iterator[str], colour: bool) -> None:
        self.barred: tuple[str, ...] = ()
        self.has_asked = self.has_quit = False
        self._keys, self._colour = keys, colour

    def review(self, title: str, result: Result) -> Result:
        """Return the essay with only the insertions that the user accepts."""
        review = Review(result, self.barred)
        if review.offer and not self.has_quit:
            self.has_asked = True
            _write(f"\n==> {title} <==\n")
            while self._step(review, result):
                pass
            _write("\n")
        self.barred = review.barred
        return Result.of(result.source, review.accepted)

    def _step(self, review: Review, result: Result) -> bool:
        """Ask once, and say whether to ask again."""
        offer, total = review.offer, len(result.edits)
        if offer:
            line = _in_context(result.source, offer, review.accepted, self._colour)
            others = harmless("、".join(offer.alternatives)) or "none"
            _write(
                f"\n{review.position + 1}/{total}  {line}\n     Alternatives: {others}\n{_KEYS} "
            )
        else:
            _write(f"\nAccepted {len(review.accepted)} of {total}.  [Enter] go on  [u] undo ")
        known = (*_ACTIONS, "q", _END_OF_INPUT)
        key = next((each for each in map(str.lower, self._keys) if each in known), _END_OF_INPUT)
        _write(key.strip().strip(_END_OF_INPUT) + "\n")
        if key not in _ACTIONS:
            self.has_quit = True
            return False
        _ACTIONS[key](review)
        return offer is not None or key == "u"
