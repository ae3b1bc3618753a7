"""The paper's input and output format (section 4.1), on LongLM's own sentinels.

input    phrases <sep> M <sep> <1> sub-sentence <2> sub-sentence ... <sep> N </s>
output   <2> changed sub-sentence ... </s>

`no-retrieve` has no phrases. `vanilla` has none either, and takes all of S as one part.
"""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from polish_cli.corpus.examples import Example
from polish_cli.edits import Edit, apply
from polish_cli.engines.longlm.manifest import Manifest, Variant
from polish_cli.engines.longlm.tokenizer import Tokenizer
from polish_cli.modifiers.retrieval import Phrase
from polish_cli.text.characters import COMMAS, Span
from polish_cli.text.essay import Window

# Not the commas of 1,000 and 8:30.
_BREAK = re.compile(rf"(?:(?<!\d)[{COMMAS}]|[{COMMAS}](?!\d))(?=[^{COMMAS}])")
_BETWEEN_PHRASES = "，"
_ROOM_FOR_MODIFIERS = 24  # tokens; selection keeps three modifiers at most
_CONTEXT_SHARE = 3  # In an input that is too long, M and N keep a third of the room beside S.


class Format:
    """Writes the inputs and targets of one variant."""

    def __init__(self, tokenizer: Tokenizer, manifest: Manifest) -> None:
        self.tokenizer = tokenizer
        self.manifest = manifest

    def parts(self, sentence: str) -> list[Span]:
        """Return the numbered parts, which cover the sentence. The last takes any surplus."""
        breaks = [match.end() for match in _BREAK.finditer(sentence)]
        most = 1 if self.manifest.variant == Variant.VANILLA else len(self.tokenizer.sentinels)
        return list(pairwise([0, *breaks[: most - 1], len(sentence)]))

    def source(self, window: Window, groups: Sequence[Sequence[Phrase]] = ()) -> list[int]:
        """Return the input. To fit, it loses phrases and the far ends of M and N before S."""
        tokenizer, retrieves = self.tokenizer, self.manifest.variant == Variant.FULL
        room = self.manifest.max_input - 3 - retrieves
        parts = zip(tokenizer.sentinels, self.parts(window.sentence), strict=False)
        sentence = [
            token
            for sentinel, (start, end) in parts
            for token in (sentinel, *tokenizer.encode(window.sentence[start:end]))
        ][:room]
        room -= len(sentence)
        before, after = tokenizer.encode(window.before), tokenizer.encode(window.after)
        phrases = []
        if retrieves:
            context = min(len(before) + len(after), room // _CONTEXT_SHARE)
            phrases = self._phrases(groups, room - context)
            room -= len(phrases)
            phrases.append(tokenizer.separator)
        after = after[: max(room // 2, room - len(before))]
        before = before[max(len(before) - (room - len(after)), 0) :]
        separator = tokenizer.separator
        return [*phrases, *before, separator, *sentence, separator, *after, tokenizer.end]

    def _phrases(self, groups: Sequence[Sequence[Phrase]], room: int) -> list[int]:
        """Write the phrases that fit; every head gets its first before any gets its second."""
        by_turns = [each for turn in zip_longest(*groups) for each in turn if each]
        while True:
            kept = set(by_turns)
            ordered = dict.fromkeys(each for group in groups for each in group if each in kept)
            ids = self.tokenizer.encode(_BETWEEN_PHRASES.join(map(str, ordered)))
            if len(ids) <= room:
                return ids
            del by_turns[len(by_turns) * room // len(ids) :]

    def longest_answer(self, sentence: str) -> int:
        """Return the tokens that rewriting all of S can take. An answer past that is looping."""
        parts = len(self.parts(sentence))
        return len(self.tokenizer.encode(sentence)) + 2 * parts + _ROOM_FOR_MODIFIERS

    def target(self, example: Example) -> list[int]:
        """Return the output: the parts that lost a modifier, as their author wrote them."""
        ids = []
        parts = zip(self.tokenizer.sentinels, self.parts(example.S), strict=False)
        for sentinel, (start, end) in parts:
            lost = [each for each in example.modifiers if start <= each.offset < end]
            if lost or self.manifest.variant == Variant.VANILLA:
                edits = [Edit(each.offset - start, each.text, each.head, 1) for each in lost]
                ids += [sentinel, *self.tokenizer.encode(apply(example.S[start:end], edits))]
        return [*ids, self.tokenizer.end][: self.manifest.max_output]
