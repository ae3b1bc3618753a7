import pytest

from polish_cli.corpus.examples import strip
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.extraction import Extractor
from polish_cli.modifiers.parsing import TagParser


@pytest.fixture(scope="module")
def extract():
    extractor = Extractor(Dictionary().lexicon, TagParser())
    return lambda sentence: extractor.extract([sentence])[0]


@pytest.mark.parametrize(
    ("sentence", "pairs", "stripped"),
    [
        ("鲜艳的花瓣落了。", "鲜艳的花瓣", "花瓣落了。"),
        ("她轻轻地把门关上。", "轻轻地关上", "她把门关上。"),
        ("来了一只可爱的小花猫。", "可爱的小花猫", "来了一只小花猫。"),
        ("太阳缓缓升起。", "缓缓地升起", "太阳升起。"),
        ("弟弟高兴的跳了起来。", "高兴地跳", "弟弟跳了起来。"),
        ("路边有高大而挺拔的松树和野花。", "高大的松树 挺拔的松树", "路边有松树和野花。"),
        ("这是很美丽的花园。", "美丽的花园", None),
        ("这是个湖水清澈的小镇。", "清澈的小镇", None),
        ("那是让我难忘的夜晚。", "难忘的夜晚", None),
        ("他露出得意的神情。", "得意的神情", None),
        ("天空是蔚蓝的。", "", None),
        ("这是个美丽地方。", "", None),
    ],
)
def test_pairs_and_deletions(extract, sentence, pairs, stripped):
    modifiers = extract(sentence)
    found = [word + each.particle + each.head.text for each in modifiers for word in each.words]
    assert found == pairs.split()
    removable = [each for each in modifiers if each.removable]
    assert strip(sentence, removable)[0] == (stripped or sentence)


def test_the_shipped_lexicon_is_large_and_free_of_empty_words():
    lexicon = Dictionary().lexicon
    assert len(lexicon) >= 5000
    assert not {"不同", "重要", "一般", "愚蠢", "丑陋"} & set(lexicon)
