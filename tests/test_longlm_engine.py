"""Polishing with a checkpoint, and the search underneath."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from conftest import assert_refused, run
from paper_kit import (
    LFS_POINTER,
    PLAIN,
    WRITTEN,
    call,
    copy_of,
    edit_json,
    halve,
    learnt,
    pretrained,
    succeeds,
)
from safetensors.torch import load_file, save_file
from transformers import DynamicCache, EncoderDecoderCache

from polish_cli import Polisher, PolishError
from polish_cli.engines.longlm.search import Decoding, Prompt, decode
from polish_cli.engines.longlm.tokenizer import Tokenizer
from polish_cli.engines.longlm.weights import load_model

ESSAY = "".join(PLAIN) + "\n"
RESTORED = "".join(WRITTEN).replace("缓缓", "缓缓地") + "\n"


@pytest.fixture
def essay_file(tmp_path):
    (tmp_path / "essay.txt").write_text(ESSAY, "utf-8")
    return tmp_path / "essay.txt"


def test_a_tiny_model_learns_a_dataset_and_restores_its_modifiers(tmp_path):
    done = run("--model", copy_of(learnt(), tmp_path), "--json", stdin=ESSAY)
    assert (done.returncode, done.err) == (0, "")
    result = json.loads(done.out)
    assert result["text"] == RESTORED
    assert all(0.5 < edit["score"] <= 1 for edit in result["edits"])
    assert (result["edits"][0]["head"], result["edits"][0]["retrieved"]) == ("阳光", True)


def test_the_api_gives_the_phrases_that_the_model_is_shown(polisher):
    assert list(map(str, Polisher(model=learnt()).retrieve(PLAIN[0]))) == ["温暖的阳光"]
    assert sum(each.head == "阳光" for each in polisher.retrieve(PLAIN[0])) == 5


def test_the_environment_names_the_default_model(monkeypatch, essay_file):
    monkeypatch.setenv("POLISH_MODEL", str(learnt()))
    assert succeeds(essay_file).out == succeeds(essay_file, "--engine", "longlm").out == RESTORED
    assert succeeds(essay_file, "--engine", "builtin").out != RESTORED
    monkeypatch.setenv("POLISH_MODEL", "/no/such/model")
    assert_refused(call(essay_file), "/no/such/model", "POLISH_MODEL")
    succeeds(essay_file, "--engine", "retrieve")


def test_results_depend_on_neither_threads_nor_other_documents():
    polisher = Polisher(model=learnt(), amount="rich")
    texts = [ESSAY, "", PLAIN[3] + PLAIN[1], "他说：“阳光照进了教室。”😀龘\r\n", RESTORED]
    alone = [polisher.polish(text) for text in texts]
    state = torch.get_rng_state()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(polisher.polish, texts[::-1])) == alone[::-1]
    assert torch.equal(state, torch.get_rng_state())
    assert alone[0].edits and not alone[3].edits
    assert not {edit.head for edit in alone[4].edits} & {edit.head for edit in alone[0].edits}


def without_a_weight(folder):
    state = load_file(folder / "model.safetensors")
    del state["encoder.block.0.layer.0.SelfAttention.q.weight"]
    save_file({key: value.clone() for key, value in state.items()}, folder / "changed")
    (folder / "changed").replace(folder / "model.safetensors")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda f: halve(f / "model.safetensors"), "half downloaded"),
        (lambda f: (f / "model.safetensors").write_text(LFS_POINTER), "git lfs pull"),
        (lambda f: (f / "model.safetensors").unlink(), "no model.safetensors"),
        (without_a_weight, "SelfAttention.q.weight"),
        (lambda f: edit_json(f / "config.json", d_ff=8), "do not fit"),
        (lambda f: edit_json(f / "config.json", num_layers=1), "do not fit"),
        (lambda f: edit_json(f / "config.json", model_type="bert"), "a bert model"),
        (lambda f: halve(f / "config.json"), "config.json"),
        (lambda f: (f / "spiece.model").unlink(), "no spiece.model"),
        (lambda f: halve(f / "spiece.model"), "spiece.model"),
        (lambda f: (f / "added_tokens.json").write_text('{"<sep>": 9999}'), "vocabulary"),
        (lambda f: (f / "dictionary.db").unlink(), "no dictionary.db"),
        (lambda f: (f / "longlm.json").unlink(), "polish train"),
        (lambda f: edit_json(f / "longlm.json", format_version=2), "newer polish"),
        (lambda f: edit_json(f / "longlm.json", variant="other"), "longlm.json"),
    ],
)
def test_a_damaged_checkpoint_is_refused(tmp_path, essay_file, damage, cause):
    folder = copy_of(learnt(), tmp_path)
    damage(folder)
    assert_refused(call("--model", folder, essay_file), str(folder), cause)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--engine", "longlm"], "polish train"),
        (["--model", "nowhere"], "not a model folder"),
        (["--device", "cuda"], "--device cuda"),
        (["--parser", "ltp"], "builtin"),
        (["--engine", "retrieve", "--ltp-model", "x"], "--parser ltp"),
    ],
)
def test_flags_that_do_not_fit_are_refused(essay_file, flags, cause):
    assert_refused(call(essay_file, *flags), cause)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_cuda_without_a_gpu_is_refused(essay_file):
    assert_refused(call(essay_file, "--model", learnt(), "--device", "cuda"), "no GPU")


def loaded(folder):
    tokenizer = Tokenizer(folder)
    prompts = [
        Prompt([tokenizer.sentinels[0], *tokenizer.encode(text), tokenizer.end], seed)
        for seed, text in enumerate(PLAIN[:4])
    ]
    return load_model(folder, tokenizer, torch.float32), prompts


def generate(model, ids, **settings):
    # LongLM-large's decoder is deeper than its encoder, which generate's own cache cannot hold.
    cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
    return model.generate(torch.tensor(ids), cache=cache, **settings)


@pytest.mark.parametrize("folder", [learnt, pretrained, lambda: pretrained(False)])
def test_without_sampling_a_batch_finds_what_generate_finds_alone(folder):
    model, prompts = loaded(folder())
    found = decode(model, prompts, Decoding(beams=4, sample=False, max_tokens=16))
    for prompt, [best, *_] in zip(prompts, found, strict=True):
        [expected] = generate(model, [prompt.ids], num_beams=4, max_new_tokens=16).tolist()
        assert expected == [1, *best.tokens]
        labels = torch.tensor([best.tokens])
        logits = model(input_ids=torch.tensor([prompt.ids]), labels=labels).logits
        probabilities = logits.softmax(-1).gather(2, labels[..., None]).flatten().tolist()
        assert best.probabilities == pytest.approx(probabilities, abs=1e-4)


def test_sampling_draws_as_generate_does():
    model, [prompt, *_] = loaded(pretrained(False))
    draws, decoding = 500, Decoding(beams=2, top_k=20, top_p=0.7, max_tokens=1)
    found = decode(model, [prompt._replace(seed=seed) for seed in range(draws)], decoding)
    ours = Counter(answers[0].tokens[0] for answers in found)
    torch.manual_seed(0)
    settings = {"num_beams": 2, "do_sample": True, "top_k": 20, "top_p": 0.7, "max_new_tokens": 1}
    theirs = Counter(generate(model, [prompt.ids] * draws, **settings)[:, 1].tolist())
    assert len(ours) > 2 and (ours - theirs).total() < 0.1 * draws


def test_running_out_of_memory_shrinks_the_batch():
    model, prompts = loaded(pretrained(False))
    decoding, sizes, room = Decoding(max_tokens=5), [], 1
    expected = [[each.tokens for each in found] for found in decode(model, prompts, decoding)]

    def exhaust(module, arguments, named):
        sizes.append(len(named["input_ids"]))
        if sizes[-1] > room:
            torch.empty(2**60, dtype=torch.uint8)

    model.encoder.register_forward_pre_hook(exhaust, with_kwargs=True)
    assert [[a.tokens for a in found] for found in decode(model, prompts, decoding)] == expected
    assert sizes[:3] == [4, 2, 1]
    room = 0
    with pytest.raises(PolishError, match="out of memory"):
        decode(model, prompts, decoding)
