"""What the page's two views show, gathered from the polisher and its dictionary."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from polish_cli.documents.base import EssayFile
from polish_cli.edits import Edit, Result, pieces
from polish_cli.engines.loading import retriever_of
from polish_cli.modifiers.retrieval import SAMPLED
from polish_cli.options import Amount
from polish_cli.polisher import Polisher
from polish_cli.scripts import in_script_of, simplified
from polish_cli.web.schemas import (
    Offer,
    Phrases,
    PolishedSentence,
    Review,
    ReviewedEdit,
    SentenceRequest,
)

_OTHERS = 8  # dictionary modifiers on a card: enough to learn from, few enough to read


class Answers:
    """Safe to share between threads, as the polisher is."""

    def __init__(self, polisher: Polisher) -> None:
        self._polisher = polisher
        self._dictionary = polisher.engine.dictionary
        self._retriever = retriever_of(polisher.engine)

    def polish(self, document: EssayFile, amount: Amount | None) -> Result:
        """Polish a document as the command line does."""
        found = self._polisher.polish(document.prose, amount=amount, protected=document.protected)
        return Result.of(document.text, found.edits)

    def review(self, document: EssayFile, amount: Amount | None) -> Review:
        """Polish a document, and list what else could go in each place."""
        result = self.polish(document, amount)
        view = simplified(result.source)
        listed = [self._known(edit, result.source, view) for edit in result.edits]
        known = (each.alternatives for each in _as_written(result, view, listed))
        return Review(between=_between(result), edits=list(map(_reviewed, result.edits, known)))

    def sentence(self, asked: SentenceRequest) -> PolishedSentence:
        """Polish one sentence between its neighbours, and retrieve phrases for it."""
        # On one line, none of the three can be taken for a title, with or without a full stop.
        before, sentence, after = map(_one_line, (asked.before, asked.sentence, asked.after))
        before, closed = _closed(before), _closed(sentence)
        start, end, text = len(before), len(before + sentence), before + closed + after
        whole = self._polisher.polish(
            text, amount=asked.amount, protected=[(0, start), (end, len(text))]
        )
        edits = [replace(edit, offset=edit.offset - start) for edit in whole.edits]
        result = Result.of(asked.sentence, edits)
        return PolishedSentence(
            text=result.text,
            edits=edits,
            between=_between(result),
            phrases=self._phrases(result),
        )

    def _phrases(self, result: Result) -> list[Phrases]:
        view = simplified(result.source)
        [heads] = self._retriever.bare_heads([view])
        listed = [self._listing(each.word.start, each.word.text, each.offers) for each in heads]
        offers = {each.head: each.alternatives for each in _as_written(result, view, listed)}
        # A modifier that is marked as retrieved must be found in the list, however rare it is.
        for edit in result.edits:
            if edit.retrieved:
                offers[edit.head] = tuple(dict.fromkeys([edit.text, *offers.get(edit.head, ())]))
        return [Phrases(head=head, modifiers=[*m[:SAMPLED]]) for head, m in offers.items() if m]

    def _known(self, edit: Edit, source: str, view: str) -> Edit:
        """List what the dictionary, which is in simplified script, has for the edit's head."""
        start = source.find(edit.head, edit.offset)
        head = view[start : start + len(edit.head)] if start >= 0 else edit.head
        modifiers = (pair.modifier for pair in self._dictionary.modifiers(head))
        return self._listing(edit.offset, head, (m for m in modifiers if m[-1] == edit.text[-1]))

    def _listing(self, offset: int, head: str, modifiers: Iterable[str]) -> Edit:
        """Carry a head's modifiers as an edit's alternatives, so that their script can change."""
        wanted = (each for each in modifiers if each[:-1] not in self._polisher.options.avoid)
        return Edit(offset, "", head, score=0, alternatives=tuple(wanted))


def _as_written(result: Result, view: str, listings: list[Edit]) -> list[Edit]:
    return listings if view == result.source else in_script_of(result.source, view, listings)


def _reviewed(edit: Edit, known: Sequence[str]) -> ReviewedEdit:
    suggested = [edit.text, *edit.alternatives]
    others = [each for each in known if each not in suggested]
    return ReviewedEdit(
        offset=edit.offset,
        head=edit.head,
        suggested=[Offer(text=each, retrieved=each in known) for each in suggested],
        others=[Offer(text=each, retrieved=True) for each in others[:_OTHERS]],
    )


def _between(result: Result) -> list[str]:
    return pieces(result.source, result.edits)[::2]


def _one_line(text: str) -> str:
    """Make line ends invisible, character for character, so that offsets hold."""
    return "".join("\u200b" if each.splitlines() != [each] else each for each in text)


def _closed(sentence: str) -> str:
    """End a sentence that was typed without its full stop, lest it run into the next."""
    return sentence + "。" * sentence.rstrip(" \u3000\u200b")[-1:].isalnum()
