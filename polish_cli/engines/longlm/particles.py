"""Making a decoded insertion into a modifier that ends with the right 的 or 地.

Authors write 缓缓流过 and 高兴的跳, so a model that restores their words does too.
"""

import re

from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.lexicon import ADVERBIAL, ATTRIBUTIVE, PARTICLES, Entry, Lexicon
from polish_cli.modifiers.places import Draft, Sentence

_JOINT = re.compile("^(?:而又|[而又且、])")
_MISWRITTEN = "得"  # for 地, as pupils often do


def is_engaging(text: str, lexicon: Lexicon) -> bool:
    """Say whether `text` is a word of the lexicon, or two of them, as 高大而挺拔 is."""
    return text in lexicon or any(
        text[:cut] in lexicon and _JOINT.sub("", text[cut:]) in lexicon
        for cut in range(1, len(text))
    )


def as_modifier(
    text: str, offset: int, sentence: Sentence, draft: Draft, dictionary: Dictionary
) -> str | None:
    """Return the insertion with a particle that fits its place; None if it is no modifier.

    Only the lexicon's words pass: others, such as 不 or 我的, can change the meaning.
    """
    if text[-1] in PARTICLES + _MISWRITTEN and is_engaging(text[:-1], draft.lexicon):
        word, written = text[:-1], text[-1]
    elif is_engaging(text, draft.lexicon):
        word, written = text, ""
    else:
        return None

    def is_known(particle: str) -> bool:
        head = sentence.head(offset, particle)
        return head is not None and dictionary.has(word + particle, head.text)

    def fit(particle: str) -> tuple[bool, bool, bool]:
        likely = ADVERBIAL if sentence.gaps[offset].tag in ("v", "p", "d") else ATTRIBUTIVE
        return is_known(particle), particle == written, particle == likely

    allowed = [each for each in PARTICLES if draft.admits(sentence, offset, word + each)]
    may_be_adverbial = ADVERBIAL in draft.lexicon.get(word, Entry()).particles
    # Writers seldom put 地 for 的, while the tagger often takes a verb for a noun.
    if written == ADVERBIAL and may_be_adverbial and not is_known(ATTRIBUTIVE):
        allowed = [each for each in allowed if each == ADVERBIAL]
    return word + max(allowed, key=fit) if allowed else None
