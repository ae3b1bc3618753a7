"""Traditional script. Engines read a simplified view of an essay, and their edits are converted."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from opencc import OpenCC

from polish_cli.edits import Edit
from polish_cli.text.characters import HAN

_RUN = re.compile(f"[{HAN}]+")
# Common characters that Hong Kong and Taiwan write differently, and which tell the two apart.
_HONG_KONG, _TAIWAN = "着裏", "著裡"


@cache
def _converter(config: str) -> OpenCC:
    # The "tofu" tables simplify rare characters into ones that fonts lack.
    return OpenCC(config, include_tofu_risk_dictionaries=False)


def _convert(text: str, config: str) -> str:
    """Convert character for character, so that offsets hold."""
    convert = _converter(config).convert

    def same_length(run: re.Match[str]) -> str:
        converted: str = convert(run[0])
        if len(converted) == len(run[0]):
            return converted
        return "".join(convert(character)[0] for character in run[0])

    return _RUN.sub(same_length, text)


def _only_simplified(character: str) -> bool:
    in_traditional_use = character in _HONG_KONG or character.encode("cp950", "ignore")
    return not in_traditional_use and bool(character.encode("gb2312", "ignore"))


def is_traditional(text: str) -> bool:
    """Say whether more characters are traditional than simplified. Only a small table is loaded."""
    han = "".join(_RUN.findall(text))
    traditional = sum(a != b for a, b in zip(han, _convert(han, "t2s"), strict=True))
    return traditional > 0 and traditional > sum(
        count for character, count in Counter(han).items() if _only_simplified(character)
    )


def simplified(text: str) -> str:
    """Return `text` in simplified script, at the same length. Simplified text comes back as is."""
    return _convert(text, "tw2s") if is_traditional(text) else text


def in_script_of(source: str, view: str, edits: Iterable[Edit]) -> list[Edit]:
    """Rewrite edits made for `view`, the simplified form of `source`, in the script of `source`."""
    hong_kong = sum(map(source.count, _HONG_KONG)) > sum(map(source.count, _TAIWAN))
    config = "s2hk" if hong_kong else "s2tw"

    def head(edit: Edit) -> str:
        start = view.find(edit.head, edit.offset)
        return source[start : start + len(edit.head)] if start >= 0 else _convert(edit.head, config)

    return [
        replace(
            edit,
            text=_convert(edit.text, config),
            head=head(edit),
            alternatives=tuple(_convert(each, config) for each in edit.alternatives),
        )
        for edit in edits
    ]
