"""The Python API."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from polish_cli.edits import Result
from polish_cli.engines.loading import load_engine
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.lexicon import PARTICLES
from polish_cli.modifiers.places import Draft
from polish_cli.options import Amount, Device, EngineChoice, EngineName, Options, ParserName
from polish_cli.selection.choosing import select
from polish_cli.text.characters import Span
from polish_cli.text.essay import Essay


class Polisher:
    """Loads a model once and polishes any number of essays, from any number of threads.

    The arguments mean what the command line's flags do. `avoid` lists words never to insert.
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
        parser: ParserName | str = ParserName.TAGS,
        ltp_model: str | None = None,
        seed: int = 0,
        avoid: Iterable[str] = (),
    ) -> None:
        words = frozenset(form for word in avoid for form in (word, word.rstrip(PARTICLES)))
        self.options = Options(Amount.named(amount), seed, words)
        choice = EngineChoice(
            EngineName.named(engine) if engine else None,
            os.fspath(model) if model else None,
            Path(dictionary) if dictionary else None,
            Device.named(device),
            ParserName.named(parser),
            ltp_model,
        )
        self.engine = load_engine(choice)
        # The author's modifiers are recognised by both lexicons, so that none gets a second.
        self._lexicon = Dictionary().lexicon | self.engine.dictionary.lexicon

    def polish(
        self, text: str, *, amount: Amount | str | None = None, protected: Iterable[Span] = ()
    ) -> Result:
        """Polish one essay. Nothing is inserted at or inside a `protected` (start, end) span."""
        options = replace(self.options, amount=Amount.named(amount or self.options.amount))
        draft = Draft(Essay(text, protected), self._lexicon)
        suggestions = self.engine.suggest(draft, options)
        return Result.of(text, select(draft, suggestions, self.engine, options))

    def polish_many(self, texts: Iterable[str]) -> Iterator[Result]:
        """Polish essays in parallel, reading only a few ahead, and yield the results in order."""
        workers = os.cpu_count() or 1
        pending: deque[Future[Result]] = deque()
        with ThreadPoolExecutor(workers) as pool:
            for text in texts:
                pending.append(pool.submit(self.polish, text))
                if len(pending) > 2 * workers:
                    yield pending.popleft().result()
            yield from (each.result() for each in pending)
