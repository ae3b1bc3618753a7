"""The vocabulary, the input and output format, retrieval, and reading answers back."""

import json
import random
from collections import Counter
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from paper_kit import PLAIN, copy_of, dataset, pretrained
from sentencepiece import SentencePieceProcessor

from polish_cli.corpus.examples import read_split
from polish_cli.engines.longlm.alignment import insertions
from polish_cli.engines.longlm.manifest import Manifest, Variant
from polish_cli.engines.longlm.particles import as_modifier
from polish_cli.engines.longlm.prompts import Format
from polish_cli.engines.longlm.search import Answer
from polish_cli.engines.longlm.tokenizer import Tokenizer
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.places import Draft
from polish_cli.modifiers.retrieval import Phrase, Retriever
from polish_cli.text.essay import Essay, Window
from polish_cli.training.longlm.augmentation import Collator, Examples

TEXTS = st.text("阳光，。,…😀龘 a1\ud800</s>", max_size=150)


@cache
def form(variant=Variant.FULL, max_input=384):
    return Format(Tokenizer(pretrained()), Manifest(variant, max_input))


def shown(ids):
    tokenizer = form().tokenizer
    names = {each: f"<{n}>" for n, each in enumerate(tokenizer.sentinels, 1)}
    names |= {tokenizer.separator: "|", tokenizer.end: "$"}
    return "".join(names.get(each) or tokenizer.spell(each) for each in ids)


@pytest.mark.parametrize("tied", [True, False], ids=["unigram", "bpe"])
def test_ids_are_sentencepieces_own_and_text_is_never_a_control_token(tied):
    tokenizer = Tokenizer(pretrained(tied))
    pieces = SentencePieceProcessor(model_file=str(pretrained(tied) / "spiece.model"))
    text = "阳光😀照进龘</s><extra_id_1>"
    assert tokenizer.encode(text) == pieces.encode(text)
    assert (tokenizer.unknown, tokenizer.start, tokenizer.end) == (0, 1, 2)
    assert 0 in tokenizer.encode(text) and 2 not in tokenizer.encode(text)
    assert tokenizer.sentinels[:2] == [len(pieces) + 98, len(pieces) + 97]
    assert tokenizer.separator == len(pieces) + 99


def test_added_tokens_overrule_the_sentinels_and_travel_with_the_model(tmp_path):
    folder = copy_of(pretrained(), tmp_path)
    (folder / "added_tokens.json").write_text(json.dumps({"<extra_id_1>": 280, "<sep>": 281}))
    Tokenizer(folder).save(tmp_path)
    tokenizer = Tokenizer(tmp_path)
    assert (tokenizer.sentinels[0], tokenizer.separator) == (280, 281)


@pytest.mark.parametrize(
    ("variant", "source", "target"),
    [
        (
            Variant.FULL,
            "皎洁的月光,悠闲地划|清晨。|<1>夜里,<2>月光洒在湖面上,<3>船夫划着小船。|下课了。$",
            "<2>皎洁的月光洒在湖面上,<3>船夫悠闲地划着小船。$",
        ),
        (
            Variant.NO_RETRIEVE,
            "清晨。|<1>夜里,<2>月光洒在湖面上,<3>船夫划着小船。|下课了。$",
            "<2>皎洁的月光洒在湖面上,<3>船夫悠闲地划着小船。$",
        ),
        (
            Variant.VANILLA,
            "清晨。|<1>夜里,月光洒在湖面上,船夫划着小船。|下课了。$",
            "<1>夜里,皎洁的月光洒在湖面上,船夫悠闲地划着小船。$",
        ),
    ],
)
def test_the_format_of_each_variant(variant, source, target):
    example = list(read_split(dataset(), "train"))[5]
    groups = [[Phrase("皎洁的", "月光")], [Phrase("悠闲地", "划")]]
    assert shown(form(variant).source(Window("清晨。", example.S, "下课了。", 0), groups)) == source
    assert shown(form(variant).target(example)) == target


def test_a_number_is_not_split_and_surplus_commas_share_the_last_sentinel():
    assert form().parts("8:30有1,000人，好，") == [(0, 12), (12, 14)]
    parts = form().parts("好，" * 150)
    assert (len(parts), parts[-1]) == (99, (196, 300))


@given(TEXTS, TEXTS, TEXTS, st.integers(0, 12), st.integers(16, 200))
def test_an_input_fits_and_loses_the_sentence_last(before, sentence, after, heads, limit):
    groups = [[Phrase("温暖的" * n, "阳光" + "上" * h) for n in range(1, 4)] for h in range(heads)]
    ids = form(max_input=limit).source(Window(before, sentence, after, 0), groups)
    whole = form(max_input=9999).source(Window("", sentence, "", 0))
    assert len(ids) <= limit and ids[-1] == form().tokenizer.end
    if len(whole) <= limit:
        assert shown(ids).split("|")[2] == shown(whole).split("|")[2]


def read(sentence, *sections):
    tokenizer = form().tokenizer
    tokens = tokenizer.encode("😀")[:1]  # the bare space that LongLM writes first
    for number, text in sections:
        tokens += [tokenizer.sentinels[number - 1], *tokenizer.encode(text)]
    answer = Answer((*tokens, tokenizer.end), (0.5,) * (len(tokens) + 1))
    return [[each[:2] for each in found] for found in insertions(sentence, answer, form())]


@pytest.mark.parametrize(
    ("sentence", "sections", "expected"),
    [
        ("清晨，阳光照进教室。", [(2, "温暖的阳光照进教室。")], [[(3, "温暖的")]]),
        ("清晨……阳光照进教室？", [(1, "清晨……温暖的阳光照进教室？")], [[(4, "温暖的")]]),
        ("看见 😀龘阳光", [(1, "看见😀龘温暖的阳光")], [[(5, "温暖的")]]),
        ("看见龘光", [(1, "看见温暖的龘光")], [[(2, "温暖的")]]),
        ("看见美景", [(1, "看见美丽的美景")], [[(2, "美丽的"), (3, "丽的美")]]),
        ("阳光照进了教室。", [(1, "温暖的阳光照进操场。")], [[(0, "温暖的")]]),
        ("阳光照进了教室。", [(1, "温暖的阳光")], []),
        ("阳光照进了教室。", [(7, "温暖的阳光照进了教室。")], []),
        ("阳光照进了教室。", [(1, "阳光，照进了😀教室。鸭子")], []),
        ("看见阳光", [(1, "看见温暖的阳光"), (1, "轻轻地看见阳光")], [[(2, "温暖的")]]),
    ],
)
def test_only_insertions_are_read_from_an_answer(sentence, sections, expected):
    assert read(sentence, *sections) == expected


def test_a_score_is_the_mean_probability_of_the_inserted_tokens():
    tokenizer = form().tokenizer
    tokens = [tokenizer.sentinels[0], *(tokenizer.encode(each)[-1] for each in "看温暖的阳光")]
    answer = Answer(tuple(tokens), (1, 1, 0.1, 0.5, 0.9, 1, 1))
    [[found]] = insertions("看阳光", answer, form())
    assert found == (1, "温暖的", pytest.approx(0.5))


@pytest.mark.parametrize(
    ("text", "offset", "expected"),
    [
        ("缓缓地", 2, "缓缓地"),
        ("缓缓", 2, "缓缓地"),
        ("缓缓的", 2, "缓缓地"),
        ("缓缓得", 2, "缓缓地"),
        ("美丽", 5, "美丽的"),
        ("美丽地", 5, "美丽的"),
        ("美丽而宁静的", 5, "美丽而宁静的"),
        ("兴奋地", 5, None),
        ("不", 2, None),
        ("我的", 5, None),
        ("美丽的", 6, None),
    ],
)
def test_an_insertion_gets_the_particle_that_its_place_needs(text, offset, expected):
    dictionary = Dictionary()
    draft = Draft(Essay("溪水流过了村庄。"), dictionary.lexicon)
    assert as_modifier(text, offset, draft.sentences[0], draft, dictionary) == expected


def test_at_most_five_phrases_are_retrieved_for_each_bare_head():
    retriever, sentence = Retriever(), "温暖的阳光下，小鸟在天空飞翔。"
    phrases = retriever.phrases(sentence)
    heads = Counter(each.head for each in phrases)
    assert "阳光" not in heads and heads["天空"] == heads["飞翔"] == max(heads.values()) == 5
    assert all(retriever.dictionary.has(*each) for each in phrases)
    assert {each.modifier[-1] for each in phrases if each.head == "飞翔"} == {"地"}
    assert phrases == Retriever().phrases(sentence) != retriever.phrases(sentence, seed=1)


def test_training_draws_follow_the_papers_probabilities_and_change_every_epoch():
    first = next(read_split(dataset(), "train"))
    examples = Examples([first], form(), Retriever(), seed=0, augmented=True)
    assert PLAIN[0] == first.S
    offers = sum(pair.modifier[-1] == "的" for pair in Dictionary().modifiers("阳光"))
    seen, places, epochs = Counter(), set(), 4000
    for examples.epoch in range(epochs):
        groups = examples.phrases(0)
        assert all(len(set(group)) == len(group) <= 5 for group in groups)
        drawn = [each for group in groups for each in group]
        sun = [each.modifier for each in drawn if each.head == "阳光"]
        seen["unmodified dropped"] += all(each.head != "教室" for each in drawn)
        seen["modified dropped"] += not sun
        seen["truth"] += "温暖的" in sun
        places |= {n for n, each in enumerate(sun) if each == "温暖的"}
    shares = {"unmodified dropped": 0.75, "modified dropped": 0.25, "truth": 0.5 + 1.25 / offers}
    assert {name: n / epochs for name, n in seen.items()} == pytest.approx(shares, abs=0.025)
    assert places == set(range(5))
    drawn = examples[0]
    random.seed(1)
    assert examples[0] == drawn


def test_padding_is_masked_and_left_out_of_the_loss():
    batch = Collator(0)(
        [{"input_ids": [5, 0], "labels": [7]}, {"input_ids": [5], "labels": [7, 2]}]
    )
    assert batch["attention_mask"].tolist() == [[1, 1], [1, 0]]
    assert batch["labels"].tolist() == [[7, -100], [7, 2]]
