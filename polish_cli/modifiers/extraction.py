"""Finding the lexicon's modifiers in sentences, and deciding which can be deleted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from polish_cli.modifiers.lexicon import ADVERBIAL, ATTRIBUTIVE, PARTICLES, Lexicon
from polish_cli.modifiers.parsing import Parse, Parser
from polish_cli.text.characters import Span, is_han
from polish_cli.text.words import Word

# A modifier after one of these cannot go without stranding it: 很美丽的, 不高兴地, 火一样热烈的.
DEGREE_WORDS = tuple(
    "很 最 更 太 挺 极 较 颇 不 没 越 稍 略 蛮 非常 十分 特别 格外 分外 更加 无比 如此 这么 那么 "
    "多么 这样 那样 一样 一般 般 极其 极为 最为 更为 颇为 较为 相当 异常 有点 有些 有点儿 过于 "
    "越发 万分 何等 同样 尽量 似的 这般 那般 超级 略显 略带 稍微 极度 顶".split()
)
_CONJUNCTIONS = ("而又", "而", "又", "且", "、")
_BINDS_MODIFIER = (*DEGREE_WORDS, *_CONJUNCTIONS, "但", "却", "和", "与", "或", "得", "之")
# 令人难忘的 and 历史悠久的 are clauses, of which the lexicon word is only the predicate.
_CAUSATIVE = re.compile(r"[令让使叫][^，。]{1,3}$")
_SUBJECT_TAGS = ("n", "a", "z", "i", "l", "b")
# With these verbs and nouns the modifier carries the sense: 有着悠久的历史, 露出得意的样子.
_EMPTY_HEADS = frozenset(
    "样子 人 事 东西 时候 地方 感觉 一面 事情 神情 表情 神色 口气 语气 声音 眼光 目光 眼神 "
    "心情 态度 模样 方式 状态 程度 一天 一件 一次 时刻 日子 话 一 感 神态 气氛 氛围 印象 "
    "颜色 心态".split()
)
_NEEDS_MODIFIER = re.compile(r"(?:[是用以有]着?|成为?|作为)(?:[一这那]?[个种位件次副双颗份])?$")
_ALWAYS_NEEDS_MODIFIER = re.compile(
    r"(?:过[着上]|[怀透]着|具有|带点|看似|保持|(?<!可)(?<!所)以|比.{1,2})了?$"
)
# 你宽厚的肩膀 would need a 的 of its own, and 《平凡的世界》 is a name.
_OWNERS = ("我", "你", "您", "他", "她", "它", "们", "自己", "《", "那一", "这一")
# Nouns of one syllable that can stand alone; most cannot (枯黄的叶).
_FREE_SYLLABLES = "花草树风雨雪云雾山水河湖海路桥船灯手脸鱼鸟猫狗马牛羊歌梦书茶酒汤菜嘴腿"
# A modifier before one of these has no head of its own: 美丽的是…, 美丽的而又….
_NO_PHRASE = ("是", "而", "又", "和", "与")
# In 美丽地方 the 地 is no particle. In 热情地向… it is, though the tagger glues it on as well.
_PLACE_NOUNS = frozenset("地方 地区 地球 地位 地带 地毯 地板 地图 地势 地形 地域 地狱 地段".split())
# Aspect marks and complements, which show that the word before them is a verb.
AFTER_VERB = "着了起到在出过"
_ENDS_VERB = "着了到在出"
_SPEECH = frozenset("说问")
_NEVER_NOUNS = _SPEECH | {"道", "问道", "走", "看", "跑"}
_PARTICLE = re.compile(f"[{PARTICLES}]")
_DOUBLED = re.compile(r"(\w)\1(?:(\w)\2)?")
_NOT_HEADS = ("u", "y", "e", "c", "k")


@dataclass(frozen=True)
class Modifier:
    """A modifier as written: one or more lexicon words and, usually, a particle.

    `particle` is the right one for its head, even where the author wrote 的 for 地, or none.
    """

    start: int
    end: int
    words: tuple[str, ...]
    particle: str
    head: Word
    removable: bool


class Extractor:
    """Finds modifiers with one lexicon and one parser."""

    def __init__(self, lexicon: Lexicon, parser: Parser) -> None:
        self.lexicon = lexicon
        self.parser = parser
        self._longest = max(map(len, lexicon), default=0)
        self._tails = {word[-2:] for word in lexicon}  # One look rules out most places.

    def extract(self, sentences: Sequence[str]) -> list[list[Modifier]]:
        """Return each sentence's modifiers, parsing only the sentences that may have one."""
        likely = [(text, endings) for text in sentences if (endings := self._endings(text))]
        parses = self.parser.parse([text for text, _ in likely])
        found = {
            text: self._modifiers(text, parse, endings)
            for (text, endings), parse in zip(likely, parses, strict=True)
        }
        return [found.get(text, []) for text in sentences]

    def modifiers(self, sentence: str, parse: Parse) -> list[Modifier]:
        """Return the modifiers of a parsed sentence, in order and without overlaps."""
        endings = self._endings(sentence)
        return self._modifiers(sentence, parse, endings) if endings else []

    def _modifiers(self, sentence: str, parse: Parse, endings: list[Span]) -> list[Modifier]:
        ending_at = {word.end for word in parse.words}
        found: list[Modifier] = []
        for word_end, end in sorted(endings):
            start, words = self._words_before(sentence, word_end, ending_at)
            if not words or (end == word_end and end not in ending_at):
                continue
            if found and start < found[-1].end:
                if start > found[-1].start:
                    continue
                found.pop()
            particle = self._particle(sentence[word_end:end], words[-1], end, parse)
            head = parse.head(end, particle) if particle else None
            if particle and head and not head.tag.startswith(_NOT_HEADS) and is_han(head.text):
                sound = leaves_sound_sentence(sentence, (start, end), particle, head, parse)
                found.append(Modifier(start, end, words, particle, head, sound))
        return found

    def _endings(self, sentence: str) -> list[Span]:
        """Return where a lexicon word may end, and where its particle does."""
        endings = [
            match.span()
            for match in _PARTICLE.finditer(sentence)
            if self._word_starts(sentence, match.start())
        ]
        for match in _DOUBLED.finditer(sentence):
            entry = self.lexicon.get(match[0])
            end = match.end()
            if entry and ADVERBIAL in entry.particles and sentence[end : end + 1] not in PARTICLES:
                endings.append((end, end))
        return endings

    def _word_starts(self, sentence: str, end: int) -> list[int]:
        """Return the starts of the lexicon words that end at `end`, the longest word first."""
        lexicon = self.lexicon
        if sentence[end - 2 : end] not in self._tails and sentence[end - 1 : end] not in lexicon:
            return []
        return [s for s in range(max(end - self._longest, 0), end) if sentence[s:end] in lexicon]

    def _words_before(
        self, sentence: str, end: int, ending_at: set[int]
    ) -> tuple[int, tuple[str, ...]]:
        """Collect stacked words (高大而挺拔) leftwards from `end`; return where they start."""
        words: list[str] = []
        start = end
        while starts := [s for s in self._word_starts(sentence, end) if not s or s in ending_at]:
            words.insert(0, sentence[starts[0] : end])
            start = end = starts[0]
            if sentence.endswith(_CONJUNCTIONS, 0, start):
                end -= next(len(c) for c in _CONJUNCTIONS if sentence.endswith(c, 0, start))
        return start, tuple(words)

    def _particle(self, written: str, word: str, end: int, parse: Parse) -> str | None:
        following = next((each for each in parse.words if each.end > end), None)
        if following is None:
            return None
        uses = self.lexicon[word].particles
        if not written:
            return ADVERBIAL if following.tag in ("v", "p") else None
        if following.start < end and following.text in _PLACE_NOUNS and uses != ADVERBIAL:
            return None
        if written == ADVERBIAL:
            return ADVERBIAL if ADVERBIAL in uses else None
        if uses == ATTRIBUTIVE:
            return ATTRIBUTIVE
        if is_predicate(following, parse.words, lenient=uses == ADVERBIAL):
            return ADVERBIAL
        return ATTRIBUTIVE if ATTRIBUTIVE in uses or following.tag.startswith("n") else None


def is_predicate(word: Word, words: Sequence[Word], lenient: bool) -> bool:
    """Say whether `word` is used as a verb, so that 的 before it was written for 地."""
    if word.tag == "p":
        return True
    if word.tag != "v":
        return False
    following = next((each for each in words if each.start == word.end), None)
    takes_aspect = following is not None and following.text[0] in AFTER_VERB
    return lenient or takes_aspect or word.text[-1] in _ENDS_VERB or word.text in _NEVER_NOUNS


def leaves_sound_sentence(
    sentence: str, span: Span, particle: str, head: Word, parse: Parse
) -> bool:
    """Say whether the sentence still stands once the modifier at `span` is deleted."""
    start, end = span
    before, after = sentence[:start], sentence[end:]
    if before.endswith(_BINDS_MODIFIER) or _CAUSATIVE.search(before[-4:]):
        return False
    if not is_han(after[:1]) or after.startswith(_NO_PHRASE):
        return False
    previous = next((word for word in parse.words if word.end == start), None)
    if particle == ADVERBIAL:
        # One syllable alone is no clause: 雨哗哗地下。
        alone = len(head.text) == 1 and head.start == end and not is_han(after[1:2])
        stacked = previous is not None and previous.tag in ("a", "z")
        return not stacked and (not alone or head.text in _SPEECH)
    if before.endswith(_OWNERS):
        return False
    if head.text in _EMPTY_HEADS or not head.tag.startswith(("n", "s", "t", "vn", "an")):
        return False
    if head.start == end and len(head.text) == 1 and head.text not in _FREE_SYLLABLES:
        return False
    listed = any(word.end == start - 1 and word.tag in ("a", "an") for word in parse.words)
    if (listed and not is_han(before[-1])) or _ALWAYS_NEEDS_MODIFIER.search(before[-4:]):
        return False
    ends_clause = not is_han(sentence[head.end : head.end + 1])
    if ends_clause and _NEEDS_MODIFIER.search(before[-4:]):
        return False
    return previous is None or not previous.tag.startswith((*_SUBJECT_TAGS, "d"))
