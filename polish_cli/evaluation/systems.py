"""Running engines over a dataset's examples."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from polish_cli.corpus import examples
from polish_cli.corpus.examples import Example
from polish_cli.edits import Edit, apply
from polish_cli.engines.base import Rewriting, Suggestion
from polish_cli.engines.loading import engine_of, load_model, retriever_of
from polish_cli.evaluation.rows import Insertions, Row
from polish_cli.hub import fingerprint
from polish_cli.modifiers.parsers import choose_parser, recorded_parser
from polish_cli.modifiers.places import Draft
from polish_cli.options import Device, EngineChoice, EngineName, Options
from polish_cli.selection.choosing import select
from polish_cli.text.essay import Essay, Window

_REWRITTEN_TOGETHER = 128


class System:
    """One engine or checkpoint. With `raw`, its suggestions bypass selection."""

    def __init__(self, choice: EngineChoice, dataset: Path, options: Options, raw: bool) -> None:
        name = engine_of(choice.model) if choice.model else choice.name
        # One command line serves every system, so each takes only the flags that concern it.
        if name != EngineName.LONGLM:
            choice = replace(choice, device=Device.AUTO)
        if name == EngineName.BUILTIN:
            choice = replace(choice, parser=None, ltp_model=None)
        if name == EngineName.RETRIEVE:  # Any other dictionary may have seen the test sets.
            dictionary = choice.dictionary or dataset / examples.DICTIONARY
            recorded = recorded_parser(dataset / examples.MANIFEST)
            parser, ltp_model = choose_parser(choice.parser, choice.ltp_model, recorded)
            choice = replace(choice, dictionary=dictionary, parser=parser, ltp_model=ltp_model)
        self._engine = load_model(choice, choice.model)
        self._lexicon = self._engine.dictionary.recognised
        self._options = options
        self._raw = raw
        self.settings = {
            "engine": str(name),
            **_model_settings(name, choice.model),
            **(self._engine.settings if isinstance(self._engine, Rewriting) else {}),
            "dictionary": fingerprint([self._engine.dictionary.path]),
            "parser": retriever_of(self._engine).parser.name,
        }

    def rows(self, inputs: Sequence[Example]) -> Iterator[Row]:
        """Polish each S between its M and N."""
        for example, added in zip(inputs, self._insertions(inputs), strict=True):
            edits = [Edit(offset, text, "", 1) for offset, text in sorted(added.items())]
            wanted = {each.offset: each.text for each in example.modifiers}
            truth = ((example.T,), (wanted,)) if example.T else ((), ())
            yield Row(example.S, apply(example.S, edits), truth[0], added, truth[1])

    def _insertions(self, inputs: Sequence[Example]) -> Iterator[Insertions]:
        if not (self._raw and isinstance(self._engine, Rewriting)):
            yield from map(self._polish, inputs)
            return
        windows = [Window(each.M, each.S, each.N, 0) for each in inputs]
        for first in range(0, len(windows), _REWRITTEN_TOGETHER):
            together = windows[first : first + _REWRITTEN_TOGETHER]
            for found in self._engine.rewrite(together, self._options.seed):
                yield {each.offset: each.modifier for each in found}

    def _polish(self, example: Example) -> Insertions:
        start, end = len(example.M), len(example.M + example.S)
        text = example.M + example.S + example.N
        context = [span for span in ((0, start), (end, len(text))) if span[0] < span[1]]
        draft = Draft(Essay(text, context), self._lexicon)
        suggestions = self._engine.suggest(draft, self._options)
        if self._raw:
            found = {draft.essay.source_offset(n): text for n, text in _best(suggestions).items()}
        else:
            edits = select(draft, suggestions, self._engine, self._options)
            found = {edit.offset: edit.text for edit in edits}
        return {offset - start: text for offset, text in found.items() if start <= offset < end}


def _best(suggestions: Iterable[Suggestion]) -> Insertions:
    """Return the engine's first choice at every gap, however low its score."""
    ordered = sorted(suggestions, key=lambda each: each.score + each.appeal)
    return {each.offset: each.modifier for each in ordered}


def _model_settings(name: EngineName | None, model: str | None) -> dict[str, str]:
    if name != EngineName.BUILTIN:
        return {}
    from polish_cli.engines.builtin.model import SHIPPED

    return {"model": fingerprint(sorted((Path(model or SHIPPED).expanduser()).glob("*.*")))}
