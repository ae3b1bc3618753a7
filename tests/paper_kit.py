"""Small models in the real formats, and a small dataset, for the tests of the paper's system."""

import io
import json
import shutil
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from polish_cli.cli.app import main
from polish_cli.corpus.dataset import split_of

# Each sentence as its author wrote it, with the modifiers in braces.
MARKED = [
    "清晨，{温暖的}阳光照进了教室。",
    "放学以后，我们走过{清澈的}小溪，看见一群鸭子。",
    "妈妈{轻轻地}推开房门，给我盖好被子。",
    "公园里开满了{鲜艳的}花朵，蜜蜂飞来飞去。",
    "下课了，同学们{兴奋地}跑向操场。",
    "夜里，{皎洁的}月光洒在湖面上，船夫{悠闲地}划着小船。",
    "爷爷坐在门口，望着{连绵的}群山。",
    "溪水{缓缓}流过村庄，带走了落叶。",
]
WRITTEN = [each.replace("{", "").replace("}", "") for each in MARKED]
PLAIN = ["".join(each.replace("}", "{").split("{")[::2]) for each in MARKED]
LEXICON = "温暖 清澈 轻轻 鲜艳 兴奋 皎洁 悠闲 连绵 缓缓".split()
LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"

_HOME = tempfile.TemporaryDirectory()
HOME = Path(_HOME.name)


def call(*arguments):
    """Do as `run` does, but in this process, which imports torch only once."""
    path, err = HOME / "standard-output", io.StringIO()
    with (
        path.open("w", encoding="utf-8") as out,
        patch.dict("os.environ"),
        patch.object(sys, "argv", ["polish", *map(str, arguments)]),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    text = path.read_bytes().decode()
    return SimpleNamespace(returncode=ended.value.code or 0, out=text, err=err.getvalue())


def succeeds(*arguments):
    done = call(*arguments)
    assert done.returncode == 0, done.err
    return done


def training_document(text):
    """Add a signature line that makes the text fall into the training split."""
    return next(each for n in count() if split_of(each := f"{text}\n{n}") == "train")


@cache
def dataset():
    """A dataset from `polish dataset`, whose other splits repeat the training split."""
    folder = HOME / "data"
    (HOME / "essay.txt").write_text(training_document("".join(WRITTEN)), "utf-8")
    (HOME / "words.txt").write_text("\n".join(LEXICON), "utf-8")
    succeeds("dataset", HOME / "essay.txt", "--lexicon", HOME / "words.txt", "-o", folder)
    rows = [json.loads(line) for line in (folder / "train.jsonl").read_bytes().splitlines()]
    assert [row["S"] for row in rows] == PLAIN
    # A user's neighbouring sentences are plain too.
    for row, before, after in zip(rows, ["", *PLAIN], [*PLAIN[1:], ""], strict=False):
        row.update(M=before, N=after)
    real = [{**row, "T": None, "modifiers": []} for row in rows]
    for split in ("train", "validation", "test-auto", "test-real"):
        lines = map(json.dumps, real if split == "test-real" else rows)
        (folder / f"{split}.jsonl").write_text("\n".join(lines) + "\n")
    return folder


@cache
def learnt():
    """A tiny model that knows the dataset by heart."""
    folder = HOME / "learnt"
    flags = "--max-steps", 150, "--learning-rate", 5e-3
    succeeds("train", dataset(), "--base", "tiny", "-o", folder, *flags)
    return folder


def pretrained(tied=True):
    """LongLM as a 2021 upload would hold it: stock ids in the config, and a deeper decoder."""
    import torch
    from sentencepiece import SentencePieceTrainer
    from transformers import T5Config, T5ForConditionalGeneration

    folder = HOME / f"pretrained-{tied}"
    if folder.exists():
        return folder
    folder.mkdir()
    with (folder / "spiece.model").open("wb") as file:
        SentencePieceTrainer.train(
            sentence_iterator=iter([*WRITTEN, "美丽的美景高大而挺拔不…?</s><extra_id_1>"]),
            model_writer=file,
            model_type="unigram" if tied else "bpe",
            vocab_size=160,
            hard_vocab_limit=False,
            character_coverage=1,
            minloglevel=2,
        )
    shape = {"d_model": 16, "d_ff": 32, "d_kv": 8, "num_heads": 2, "vocab_size": 288}
    shape |= {"num_layers": 1, "num_decoder_layers": 2}
    torch.manual_seed(0)
    state = T5ForConditionalGeneration(T5Config(**shape)).state_dict()
    if not tied:
        state["lm_head.weight"] = torch.randn(288, 16) / 4
    torch.save({key: value.half() for key, value in state.items()}, folder / "pytorch_model.bin")
    old = {"model_type": "t5", "n_positions": 512, "output_past": True, "torch_dtype": "float16"}
    old |= {"decoder_start_token_id": 0, "eos_token_id": 1, "tie_word_embeddings": tied}
    (folder / "config.json").write_text(json.dumps(shape | old))
    return folder


def copy_of(folder, tmp_path, name="model"):
    ignored = shutil.ignore_patterns("checkpoints")
    return shutil.copytree(folder, tmp_path / name, ignore=ignored)


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def halve(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
