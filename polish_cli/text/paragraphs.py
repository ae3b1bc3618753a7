"""Lines become paragraphs, and titles, epigraphs, letter frames and verse are told from prose."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rich.cells import cell_len

from polish_cli.text.characters import CLOSERS, FULL_STOPS, HAN, Span, is_han

# Titles, signatures and verse lines are shorter than this; an unpunctuated paragraph is not.
SHORT_LINE = 25
# A first line this short is a title even when it ends with ！ or ？.
SHORT_TITLE = 16
# Hard wrapping: the narrowest width in use (columns), and how full a wrapped line is at least.
NARROWEST_WRAP = 28
FULL_LINE = 0.85

_LINE = re.compile(r"([^\n\r\v\f\x85\u2028\u2029]*)(?:\r\n|[\n\r\v\f\x85\u2028\u2029]|\Z)")
_COMMON_HAN = re.compile("[\u4e00-\u9fa5，。]+")
_FINISHED = re.compile(f"(?:[{FULL_STOPS}…~～]|[{HAN}]\\.+)[{CLOSERS}“]*[^{HAN}]{{0,8}}$")
_EPIGRAPH = re.compile(r"^[\W_]*(?:题记|引子)(?:\W|$)|[\W_]题\s*记[\W_]*$")
_BARE_EPIGRAPH = re.compile(r"[\W_]*题\s*记[\W_]*")
_ATTRIBUTION = re.compile(r"[—–―－-]{1,}\s*\S{1,15}")
_FENCE = re.compile(r"(?:```|~~~)\s*[\w+-]*")
_LETTER_FRAME = re.compile(
    r"(?:此致|敬礼|[恭敬顺]?祝(?:[你您：:]|老师|身体|工作|学习)"
    r"|(?:亲爱|敬爱|尊敬)的[^，,。]{1,10}(?:\W*$|\W+[你您]们?好))"
)
# Regulated verse has clauses of five or seven characters, and none of the particles of prose.
_VERSE_WORD = f"(?:(?![的了着在们是我你他她很把得])[{HAN}])"
_COUPLETS = re.compile(
    "|".join(f"(?:{_VERSE_WORD}{{{n}}}[，,。！？；;]\\s*){{2,}}" for n in (5, 7))
)


def _finished(line: str) -> bool:
    return _FINISHED.search(line[-16:]) is not None


def paragraphs(text: str) -> Iterator[list[Span]]:
    """Yield each paragraph as its lines' spans, without indents, trailing space or line ends."""
    lines = list(_LINE.finditer(text))
    wrapped = _wrapped([line[1].rstrip() for line in lines])
    paragraph: list[Span] = []
    for line, continues in zip(lines, wrapped, strict=True):
        if content := line[1].strip():
            start = line.end(1) - len(line[1].lstrip())
            paragraph.append((start, start + len(content)))
        if paragraph and not continues:
            yield paragraph
            paragraph = []


def _wrapped(lines: Sequence[str]) -> list[bool]:
    """Say of each line whether its paragraph goes on in the next."""
    never = [False] * len(lines)
    open_ended = [
        number
        for number, (line, following) in enumerate(pairwise(lines))
        if line and following and not _finished(line)
    ]
    if not open_ended or not any(map(_finished, lines)):
        return never
    widths = [_width(line) for line in lines]
    # A URL cannot be wrapped, so it may pass the margin.
    width = max(n * ("://" not in line) for n, line in zip(widths, lines, strict=True))
    broken = [n for n in open_ended if widths[n] >= FULL_LINE * width]
    # In a poem few lines reach the margin, and those that do stop at the end of a clause.
    mid_clause = any(is_han(lines[number][-1]) for number in broken)
    body = [n for n in open_ended if broken and n >= broken[0]]
    if width < NARROWEST_WRAP or not mid_clause or 2 * len(broken) < len(body):
        return never
    usual_indent = min(_indent(lines[number + 1]) for number in broken)
    if len(broken) == 1:  # One indented line may as well start a paragraph as continue one.
        usual_indent = min(usual_indent, 1)
    joined = set(broken) | {n for n in range(len(lines) - 1) if widths[n] >= width - 1}
    return [
        n in joined and bool(lines[n + 1]) and _indent(lines[n + 1]) <= usual_indent
        for n in range(len(lines))
    ]


def _width(line: str) -> int:
    """Return a line's columns. Common Chinese characters take two, and need no slow look-up."""
    others = _COMMON_HAN.sub("", line)
    return 2 * (len(line) - len(others)) + cell_len(others)


def _indent(line: str) -> int:
    return cell_len(line[: len(line) - len(line.lstrip())])


def prose_flags(lines: Sequence[str]) -> list[bool]:
    """Say of each paragraph whether it is prose, which alone may be polished."""
    if len(lines) == 1:
        return [not (_EPIGRAPH.search(lines[0]) and len(lines[0]) < 4 * SHORT_LINE)]
    fragment = [len(line) < SHORT_LINE and not _finished(line) for line in lines]
    flags = []
    fences = [number for number, line in enumerate(lines) if _FENCE.fullmatch(line)]
    fenced = {n for a, b in zip(fences[::2], fences[1::2], strict=False) for n in range(a, b)}
    header = next((number for number, each in enumerate(fragment) if not each), 0)
    for number, line in enumerate(lines):
        short = len(line) < SHORT_LINE
        previous = lines[number - 1] if number else ""
        following = lines[number + 1] if number + 1 < len(lines) else ""
        title = number == 0 and len(line) <= SHORT_TITLE and "。" not in line and line[-1] != "."
        epigraph = (
            (("题" in line or "引子" in line) and _EPIGRAPH.search(line))
            or (_BARE_EPIGRAPH.fullmatch(previous) and not previous.startswith(tuple("—–―－-")))
            or (
                number < 3 and not all(fragment[number + 1 :]) and _ATTRIBUTION.fullmatch(following)
            )
            or (number < 3 and _BARE_EPIGRAPH.fullmatch(following))
        )
        ends_stanza = (
            number > 0
            and fragment[number - 1]
            and (previous[-1] in "，,；;、" or (number > max(header, 1) and fragment[number - 2]))
        )
        framed = short and (ends_stanza or _LETTER_FRAME.match(line))
        verse = _COUPLETS.fullmatch(line)
        flags.append(
            not (fragment[number] or number in fenced or title or epigraph or framed or verse)
        )
    return flags
