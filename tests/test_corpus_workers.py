"""`index` and `dataset` give the same files on several processes as on one."""

import json
import subprocess
import sys
from itertools import product

import pytest
from conftest import assert_refused, run

# As a user might write it: with no `if __name__ == "__main__"`, which spawned workers often need.
SCRIPT = """
from polish_cli.cli.app import main
from polish_cli.corpus import workers

workers.cpu_count, workers.BATCH_CHARACTERS = lambda: 2, 200
main()
"""
THINGS = ["鲜艳的花瓣", "碧绿的荷叶", "洁白的雪花", "花瓣"]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Sentences recur across documents, with and without their modifiers, and so do documents."""
    path = tmp_path_factory.mktemp("workers") / "corpus.jsonl"
    texts = [
        f"这是第{n % 90}篇日记。第{n % 7}天，{thing}落在窗前。第{n % 40}次，他悄悄地走了。"
        for n, thing in product(range(100), THINGS)
    ]
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), "utf-8")
    return path


def on_workers(folder, *arguments):
    (folder / "script.py").write_text(SCRIPT, "utf-8")
    line = [sys.executable, folder / "script.py", *arguments]
    done = subprocess.run(line, capture_output=True, timeout=300)
    done.err = done.stderr.decode()
    return done


@pytest.mark.parametrize("command", ["index", "dataset"])
def test_workers_change_nothing(corpus, tmp_path, command):
    one, two = tmp_path / "one", tmp_path / "two"
    for folder in (one, two):
        folder.mkdir()
    alone = run(command, corpus, "-o", one / "out")
    shared = on_workers(tmp_path, command, corpus, "-o", two / "out")
    assert (alone.returncode, shared.returncode) == (0, 0), shared.err
    assert shared.err.replace(str(two), str(one)) == alone.err
    expected, found = (
        {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        for folder in (one, two)
    )
    assert found == expected != {}


def test_a_bad_record_stops_the_workers_and_leaves_nothing(corpus, tmp_path):
    (tmp_path / "bad.jsonl").write_bytes(corpus.read_bytes() + b"{\n")
    done = on_workers(tmp_path, "index", tmp_path / "bad.jsonl", "-o", tmp_path / "mine.db")
    assert_refused(done, "line 401")
    assert {path.name for path in tmp_path.iterdir()} == {"bad.jsonl", "script.py"}
