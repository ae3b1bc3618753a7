"""`--parser ltp`, through the real library."""

import json
from functools import cache

import pytest
import torch
from conftest import assert_refused
from hypothesis import given
from hypothesis import strategies as st
from ltp_kit import SENTENCES, configuration, ltp_folder
from paper_kit import LFS_POINTER, call, copy_of, edit_json, halve, succeeds, training_document

from polish_cli import Polisher
from polish_cli.engines.loading import retriever_of
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.parsers import load_parser
from polish_cli.options import ParserName


@cache
def parser():
    return load_parser(ParserName.LTP, str(ltp_folder()))


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "essay.txt").write_text(training_document("".join(SENTENCES[:5])), "utf-8")
    return tmp_path / "essay.txt"


def with_ltp(folder=None):
    return "--parser", "ltp", "--ltp-model", folder or ltp_folder()


@pytest.mark.parametrize(
    ("number", "modifier", "particle", "head"),
    [
        (0, "他的", "的", "回答"),
        (0, "很", "地", "精彩"),
        (0, "他的", "地", None),
        (1, "汤姆", "的", None),
        (2, "鲜艳的", "的", "花朵"),
        (2, "鲜", "的", None),
        (3, "轻轻地", "地", "关上"),
        (3, "孩子们", "的", None),
        (4, "挺拔的", "的", "松树"),
        (4, "挺拔", "的", "松树"),
        (4, "缓缓", "地", "摇动"),
        (4, "摇动", "地", None),
    ],
)
def test_heads_follow_att_and_adv_arcs_and_particles_follow_rad(number, modifier, particle, head):
    sentence = "\ufeff\u3000 " + SENTENCES[number]
    [parse] = parser().parse([sentence])
    found = parse.head(sentence.index(modifier) + len(modifier), particle)
    assert (found and sentence[found.start : found.end]) == head


def test_tags_become_the_taggers():
    [parse] = parser().parse([SENTENCES[1]])
    assert [word.tag for word in parse.words] == "r v nr v v n x".split()


@given(
    st.lists(st.text("花朵的开。 \n\t\0\u200b\ufeff\u3000😀龘Ａa한\ud800", max_size=12), max_size=4)
)
def test_any_text_is_parsed_into_slices_of_itself(sentences):
    for sentence, parse in zip(sentences, parser().parse(sentences), strict=True):
        sentence = sentence.replace("\ud800", "\ufffd")
        assert all(sentence[word.start : word.end] == word.text for word in parse.words)
        assert "".join(word.text for word in parse.words).count("花") == sentence.count("花")


def test_text_past_ltps_limit_is_not_glued_into_one_word():
    sentences = [SENTENCES[2][:-1] * 100, *SENTENCES * 7]
    long, *rest = parser().parse(sentences)
    assert long.words[-1].end == 900 and max(len(word.text) for word in long.words) <= 170
    assert rest[-7:] == rest[:7]


def test_index_counts_the_parsers_heads_and_prints_nothing(corpus, tmp_path):
    assert succeeds("index", corpus, "-o", tmp_path / "mine.db", *with_ltp()).out == ""
    dictionary = Dictionary(tmp_path / "mine.db")
    # The tagger's rule would take 图案, the last noun of the phrase.
    assert [pair.head for pair in dictionary.heads("鲜艳")] == ["花朵"]
    assert dictionary.has("轻轻地", "关上") and dictionary.has("挺拔的", "松树")
    flags = "--engine", "retrieve", "--dictionary", tmp_path / "mine.db", "--amount", "rich"
    corpus.write_text(SENTENCES[6], "utf-8")
    [edit] = json.loads(succeeds(corpus, "--json", *flags, *with_ltp()).out)["edits"]
    assert (edit["head"], {edit["text"], *edit["alternatives"]}) == ("松树", {"高大的", "挺拔的"})


def test_a_dataset_hands_its_parser_on_to_training_and_polishing(corpus, tmp_path):
    data, model = tmp_path / "data", tmp_path / "model"
    succeeds("dataset", corpus, "-o", data, *with_ltp())
    assert json.loads((data / "train.jsonl").read_bytes().splitlines()[0])["S"] == SENTENCES[5]
    succeeds("train", data, "--base", "tiny", "--max-steps", 1, "--max-output", 16, "-o", model)
    retriever = retriever_of(Polisher(model=model).engine)
    assert retriever.parser.name == parser().name
    assert list(map(str, retriever.phrases(SENTENCES[5]))) == ["鲜艳的花朵"]
    assert retriever_of(Polisher(model=model, parser="tags").engine).parser.name == "tags"


def foreign_code(folder):
    model = configuration()["model"] | {"_ltp_target_": "builtins.dict"}
    edit_json(folder / "config.json", model=model)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda f: torch.save({}, f / "pytorch_model.bin"), "weights are missing"),
        (lambda f: halve(f / "pytorch_model.bin"), "half downloaded"),
        (lambda f: (f / "pytorch_model.bin").write_text(LFS_POINTER), "git lfs pull"),
        (lambda f: [(f / n).unlink() for n in ("vocab.txt", "tokenizer.json")], "vocab.txt"),
        (lambda f: halve(f / "tokenizer.json"), "not a usable LTP model"),
        (lambda f: edit_json(f / "config.json", nerual=False), "no dependency parser"),
        (lambda f: edit_json(f / "config.json", vocabs={}), "no dependency parser"),
        (lambda f: (f / "config.json").write_text("{}"), "not the configuration"),
        (foreign_code, "outside LTP"),
    ],
)
def test_a_damaged_model_is_refused(corpus, tmp_path, damage, cause):
    folder = copy_of(ltp_folder(), tmp_path)
    damage(folder)
    assert_refused(call("index", corpus, "-o", tmp_path / "mine.db", *with_ltp(folder)), cause)
    assert not (tmp_path / "mine.db").exists()
