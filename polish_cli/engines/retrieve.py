"""The paper's baseline (section 5.1): retrieved modifiers, with no model."""

from collections.abc import Mapping

from polish_cli.engines.base import Suggestion
from polish_cli.modifiers.places import Draft, Sentence
from polish_cli.modifiers.retrieval import BareHead, Retriever, seeded
from polish_cli.options import Amount, Options

_HALF_SURE = 5  # occurrences at which a pair scores 0.5


class RetrieveEngine:
    """Offers the phrases retrieved for every bare noun and verb. A score reflects only a count."""

    def __init__(self, retriever: Retriever) -> None:
        self.retriever = retriever
        self.dictionary = retriever.dictionary
        self.thresholds: Mapping[str, float] = {
            Amount.LIGHT: 0.6,
            Amount.NORMAL: 0.2,
            Amount.RICH: 0,
        }

    def suggest(self, draft: Draft, options: Options) -> list[Suggestion]:
        """Sample for each head, seeded by the seed and the sentence."""
        sentences = [sentence for sentence in draft.sentences if sentence.gaps]
        found = self.retriever.bare_heads([sentence.window.sentence for sentence in sentences])
        suggestions = []
        for sentence, heads in zip(sentences, found, strict=True):
            draw = seeded(options.seed, sentence.window.sentence)
            for head in heads:
                phrases, offset = head.sample(draw), _place(sentence, head)
                if offset is None:
                    continue
                pairs = self.dictionary.modifiers(head.word.text)
                counts = {pair.modifier: pair.occurrences + pair.written for pair in pairs}
                for order, phrase in enumerate(phrases):
                    seen = counts[phrase.modifier]
                    # The appeal makes the first draw win, however common the later ones are.
                    score = seen / (seen + _HALF_SURE)
                    suggestions.append(Suggestion(offset, phrase.modifier, score, appeal=-order))
        return suggestions


def _place(sentence: Sentence, head: BareHead) -> int | None:
    """Return the gap that opens the head's phrase, such as the one before 把 in 把门关上."""
    particle = head.offers[0][-1]
    for offset, following in sentence.gaps.items():
        starts_phrase = following.tag[0] in "nvp" or following.start == head.word.start
        found = sentence.head(offset, particle) if starts_phrase else None
        if found and found.start <= head.word.start < found.end:
            return offset
    return None
