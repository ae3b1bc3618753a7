"""The paper's baseline (section 5.1): modifiers drawn from the dictionary, with no model."""

import random
from collections.abc import Iterator, Mapping

from polish_cli.engines.base import Suggestion
from polish_cli.modifiers.dictionary import Dictionary, Pair
from polish_cli.modifiers.lexicon import ADVERBIAL, ATTRIBUTIVE
from polish_cli.modifiers.places import Draft, Sentence
from polish_cli.options import Amount, Options

SAMPLED = 5  # modifiers for each head, as in section 4.2
_HALF_SURE = 5  # occurrences at which a pair scores 0.5
_PARTICLE_OF_TAG = {"n": ATTRIBUTIVE, "v": ADVERBIAL}


class RetrieveEngine:
    """Draws modifiers for every bare noun and verb. A score reflects only the pair's count."""

    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self.thresholds: Mapping[str, float] = {
            Amount.LIGHT: 0.6,
            Amount.NORMAL: 0.2,
            Amount.RICH: 0,
        }

    def suggest(self, draft: Draft, options: Options) -> list[Suggestion]:
        """Sample for each head, seeded by the seed and the sentence."""
        suggestions = []
        for sentence in draft.sentences:
            draw = random.Random(f"{options.seed}{sentence.window.sentence!a}")
            for offset, pairs in self._bare_heads(sentence):
                weights = [pair.occurrences + pair.written for pair in pairs]
                drawn = dict.fromkeys(draw.choices(pairs, weights, k=SAMPLED))
                for order, pair in enumerate(drawn):
                    seen = pair.occurrences + pair.written
                    # The appeal makes the first draw win, however common the later ones are.
                    score = seen / (seen + _HALF_SURE)
                    suggestions.append(Suggestion(offset, pair.modifier, score, appeal=-order))
        return suggestions

    def _bare_heads(self, sentence: Sentence) -> Iterator[tuple[int, list[Pair]]]:
        done = set()
        for offset, word in sentence.gaps.items():
            particle = _PARTICLE_OF_TAG.get(word.tag[0])
            head = sentence.head(offset, particle) if particle else None
            if head and head not in done:
                done.add(head)
                known = self.dictionary.modifiers(head.text)
                if pairs := [pair for pair in known if pair.modifier[-1] == particle]:
                    yield offset, pairs
