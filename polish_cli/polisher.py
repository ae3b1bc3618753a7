"""The Python API."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from polish_cli.edits import Result
from polish_cli.engines.loading import load_engine, retriever_of
from polish_cli.modifiers.lexicon import PARTICLES
from polish_cli.modifiers.places import Draft
from polish_cli.modifiers.retrieval import Phrase
from polish_cli.options import Amount, Device, EngineChoice, EngineName, Options, ParserName
from polish_cli.parallel import in_order
from polish_cli.scripts import in_script_of, simplified
from polish_cli.selection.choosing import select
from polish_cli.text.characters import INVISIBLE, Span
from polish_cli.text.essay import Essay

# What hard wrapping or pasting may have put between the characters of a protected phrase.
_PADDING = f"[\\s{INVISIBLE}]*"


class Polisher:
    """Loads a model once and polishes any number of essays, from any number of threads.

    The arguments mean what the command line's flags do. `avoid` lists words never to insert,
    and `protect` phrases that get nothing in front of them or inside them, in either script.
    Every problem that the caller can fix is raised as PolishError.
    """

    def __init__(
        self,
        *,
        amount: Amount | str = Amount.NORMAL,
        engine: EngineName | str | None = None,
        model: str | os.PathLike[str] | None = None,
        dictionary: str | os.PathLike[str] | None = None,
        device: Device | str = Device.AUTO,
        parser: ParserName | str | None = None,
        ltp_model: str | None = None,
        seed: int = 0,
        avoid: Iterable[str] = (),
        protect: Iterable[str] = (),
    ) -> None:
        words = frozenset(form for word in _forms(avoid) for form in (word, word.rstrip(PARTICLES)))
        self.options = Options(Amount.named(amount), seed, words)
        self._phrases = [re.compile(_PADDING.join(map(re.escape, p))) for p in _forms(protect)]
        choice = EngineChoice(
            EngineName.named(engine) if engine else None,
            os.fspath(model) if model else None,
            Path(dictionary) if dictionary else None,
            Device.named(device),
            ParserName.named(parser) if parser else None,
            ltp_model,
        )
        self.engine = load_engine(choice)
        self._lexicon = self.engine.dictionary.recognised

    def polish(
        self, text: str, *, amount: Amount | str | None = None, protected: Iterable[Span] = ()
    ) -> Result:
        """Polish one essay. Nothing is inserted at or inside a `protected` (start, end) span."""
        options = replace(self.options, amount=Amount.named(amount or self.options.amount))
        view = simplified(text)
        phrases = [found.span() for phrase in self._phrases for found in phrase.finditer(view)]
        draft = Draft(Essay(view, [*protected, *phrases]), self._lexicon)
        edits = select(draft, self.engine.suggest(draft, options), self.engine, options)
        return Result.of(text, edits if view == text else in_script_of(text, view, edits))

    def polish_many(self, texts: Iterable[str]) -> Iterator[Result]:
        """Polish essays in parallel, reading only a few ahead, and yield the results in order."""
        return in_order(self.polish, texts)

    def retrieve(self, sentence: str) -> list[Phrase]:
        """Return the paper's retrieved phrases: up to five for each bare noun and verb."""
        return retriever_of(self.engine).phrases(simplified(sentence), self.options.seed)


def _forms(words: Iterable[str]) -> set[str]:
    """Return each word as given and in simplified script, less any spaces."""
    given = {"".join(word.split()) for word in ([words] if isinstance(words, str) else words)}
    return {form for word in given if word for form in (word, simplified(word))}
