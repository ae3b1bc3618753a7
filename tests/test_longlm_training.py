"""`polish train` for LongLM."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from conftest import COMMAND, assert_refused
from paper_kit import PLAIN, call, copy_of, dataset, halve, pretrained, succeeds
from safetensors.torch import load_file

from polish_cli import Polisher
from polish_cli.engines.longlm.tokenizer import Tokenizer
from polish_cli.engines.longlm.weights import load_model
from polish_cli.training.longlm.augmentation import Examples
from polish_cli.training.longlm.settings import Settings

CONFIGURATION = Path(__file__).parent.parent / "models" / "accelerate"


def arguments(output, *flags, base=None, data=None):
    return ["train", data or dataset(), "--base", base or pretrained(), "-o", output, *flags]


def about(folder):
    return json.loads((folder / "longlm.json").read_bytes())


def test_the_defaults_are_the_papers_and_each_epoch_draws_afresh(tmp_path, monkeypatch):
    epochs, phrases = set(), Examples.phrases
    monkeypatch.setattr(Examples, "phrases", lambda s, n: epochs.add(s.epoch) or phrases(s, n))
    done = succeeds(*arguments(tmp_path))
    assert done.out == "" and "batch 48 = 8 × 6 accumulated" in done.err
    assert done.err.count("validation perplexity ") == 10 and epochs == set(range(10))
    manifest = about(tmp_path)
    assert (manifest["variant"], manifest["max_input"], manifest["max_output"]) == (
        "full",
        384,
        128,
    )
    assert manifest["training"]["learning-rate"] == 5e-5
    for folder in (tmp_path, tmp_path / "checkpoints/checkpoint-10"):
        assert about(folder)["variant"] == "full"
        for source in (dataset() / "dictionary.db", pretrained() / "spiece.model"):
            assert (folder / source.name).read_bytes() == source.read_bytes()
        for name in ("config.json", "generation_config.json"):
            config = json.loads((folder / name).read_bytes())
            assert (config["decoder_start_token_id"], config["eos_token_id"]) == (1, 2)
    assert load_file(tmp_path / "model.safetensors")["shared.weight"].dtype == torch.float32


@pytest.mark.parametrize(("processes", "split"), [(1, (8, 6)), (4, (6, 2)), (6, (8, 1))])
def test_the_batch_is_48_on_any_number_of_devices(processes, split):
    assert Settings(Path(), Path(), "tiny").split_batch(processes) == split


@pytest.mark.parametrize(("variant", "tied"), [("no-retrieve", True), ("vanilla", False)])
def test_fine_tuning_starts_from_the_base_and_the_checkpoint_stands_alone(tmp_path, variant, tied):
    flags = "--variant", variant, "--max-steps", 1, "--learning-rate", 1e-9, "--max-output", 16
    succeeds(*arguments(tmp_path / "run", *flags, base=pretrained(tied)))
    moved = copy_of(tmp_path / "run", tmp_path)
    shutil.rmtree(tmp_path / "run")
    ids = torch.tensor([[5, 6, 7, 2]])
    before, after = (
        load_model(each, Tokenizer(each), torch.float32)(input_ids=ids, labels=ids).logits
        for each in (pretrained(tied), moved)
    )
    assert torch.allclose(before, after, atol=1e-4)
    polisher = Polisher(model=moved)
    assert polisher.engine.manifest.variant == variant
    assert polisher.polish(PLAIN[0]).source == PLAIN[0]


def test_accumulation_leaves_the_loss_as_it_is(tmp_path):
    def first_loss(size):
        flags = "--max-steps", 1, "--device-batch-size", size
        done = succeeds(*arguments(tmp_path / str(size), *flags, base="tiny"))
        return float(done.err.partition("  loss ")[2].split()[0])

    assert first_loss(2) == pytest.approx(first_loss(8), rel=0.1)


def test_a_finished_run_can_be_extended_unless_its_checkpoint_is_damaged(tmp_path):
    succeeds(*arguments(tmp_path, "--max-steps", 1))
    assert "Resuming from step 1" in succeeds(*arguments(tmp_path, "--max-steps", 2)).err
    halve(tmp_path / "checkpoints/checkpoint-2/optimizer.pt")
    done = call(*arguments(tmp_path, "--max-steps", 3))
    assert done.returncode == 2 and "checkpoint is damaged" in done.err
    assert about(tmp_path)["training"]["steps"] == 2


def test_a_resumed_run_takes_a_new_interval_between_checkpoints(tmp_path):
    succeeds(*arguments(tmp_path, "--max-steps", 1))
    succeeds(*arguments(tmp_path, "--max-steps", 2, "--save-steps", 7))
    state = json.loads((tmp_path / "checkpoints/checkpoint-2/trainer_state.json").read_bytes())
    assert state["save_steps"] == 7


def test_the_model_kept_is_the_one_with_the_best_validation_perplexity(tmp_path):
    data = copy_of(dataset(), tmp_path, "data")
    unlike = {"document": "", "M": "", "S": "美丽挺拔高大美景不而", "N": "", "T": None}
    (data / "validation.jsonl").write_text(json.dumps({**unlike, "modifiers": []}))
    flags = "--variant", "vanilla", "--epochs", 8, "--learning-rate", 0.3
    done = succeeds(*arguments(tmp_path / "run", *flags, data=data))
    found = [float(n.split()[-1]) for n in done.err.splitlines() if "  validation" in n]
    best = found.index(min(found)) + 1
    assert about(tmp_path / "run")["training"]["best_step"] == best < 8
    kept = tmp_path / f"run/checkpoints/checkpoint-{best}/model.safetensors"
    assert (tmp_path / "run/model.safetensors").read_bytes() == kept.read_bytes()


def test_a_killed_run_resumes_and_ends_as_an_unbroken_one(tmp_path):
    flags = "--max-steps", 24, "--batch-size", 2, "--save-steps", 3, "--learning-rate", 1e-2
    flags += "--device", "cpu"
    killed = tmp_path / "killed"
    command = [*COMMAND, *map(str, arguments(killed, *flags))]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        assert any(line.startswith("step 8/") for line in process.stderr)
        process.kill()
    (killed / "checkpoints/checkpoint-23").mkdir(exist_ok=True)  # as if cut short
    assert_refused(call("--model", killed, dataset() / "dataset.json"), "not a finished model")
    assert_refused(call(*arguments(killed, *flags, "--variant", "vanilla")), "another variant")
    assert "Resuming from step" in succeeds(*arguments(killed, *flags)).err
    succeeds(*arguments(tmp_path / "whole", *flags))
    resumed, whole = (load_file(tmp_path / n / "model.safetensors") for n in ("killed", "whole"))
    assert all(torch.allclose(resumed[key], whole[key], atol=1e-5) for key in whole)
    assert "already been trained" in succeeds(*arguments(killed, *flags)).err


def test_two_processes_share_the_batch_through_accelerate(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = [sys.executable, "-m", "accelerate.commands.launch"]
    launch += ["--config_file", CONFIGURATION / "gpus.yaml", "--num_processes", 2]
    launch += ["--main_process_port", port, "-m", "polish_cli"]
    launch += arguments(tmp_path, "--max-steps", 2, "--device", "cpu", base="tiny")
    environment = {**os.environ, "GLOO_SOCKET_IFNAME": socket.if_indextoname(1)}
    done = subprocess.run(list(map(str, launch)), capture_output=True, env=environment)
    messages = done.stderr.decode()
    assert done.returncode == 0, messages
    assert messages.count("batch 48 = 8 × 3 accumulated × 2 cpu") == 1
    assert messages.count("Use it with") == 1
    assert about(tmp_path)["training"]["steps"] == 2
    assert (tmp_path / "checkpoints/checkpoint-2/rng_state_1.pth").exists()


def test_a_dataset_too_small_for_validation_keeps_the_last_step(tmp_path):
    data = copy_of(dataset(), tmp_path, "data")
    (data / "validation.jsonl").write_text("")
    done = succeeds(*arguments(tmp_path / "run", "--epochs", 2, data=data))
    assert "Kept the last step, 2" in done.err


def test_a_broken_base_is_never_replaced_by_random_weights(tmp_path):
    base = copy_of(pretrained(), tmp_path)
    halve(base / "pytorch_model.bin")
    assert_refused(call(*arguments(tmp_path / "run", base=base)), "half downloaded")
    torch.save({}, base / "pytorch_model.bin")
    assert_refused(call(*arguments(tmp_path / "run", base=base)), "missing")
    assert not (tmp_path / "run").exists()


def test_a_malformed_line_is_named(tmp_path):
    data = copy_of(dataset(), tmp_path, "data")
    with (data / "validation.jsonl").open("a") as file:
        file.write('{"S": 1}\n')
    assert_refused(call(*arguments(tmp_path / "run", data=data)), "validation.jsonl, line 9")


def test_another_programs_checkpoints_are_not_deleted(tmp_path):
    (tmp_path / "checkpoints/checkpoint-1").mkdir(parents=True)
    assert_refused(call(*arguments(tmp_path, "--max-steps", 1)), "not empty")
    assert (tmp_path / "checkpoints/checkpoint-1").exists()


def test_the_base_is_not_overwritten(tmp_path):
    base = copy_of(pretrained(), tmp_path)
    assert_refused(call(*arguments(base, base=base)), "not empty")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "--base"),
        (["--base", "tiny", "--labels", "x"], "--labels"),
        (["--engine", "builtin", "--variant", "full"], "--variant"),
        (["--engine", "retrieve"], "polish index"),
        (["--base", "tiny", "--epochs", 1, "--max-steps", 1], "together"),
        (["--base", "tiny", "--learning-rate", 0], "above 0"),
        (["--base", "large"], "not a model folder"),
    ],
)
def test_flags_that_do_not_fit_are_refused(tmp_path, flags, cause):
    assert_refused(call("train", dataset(), "-o", tmp_path, *flags), cause)
