"""Folders, writing in place, resuming, and losing nothing."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import COMMAND, assert_refused, run

from polish_cli import PolishError
from polish_cli.batch.journal import JOURNAL
from polish_cli.cli.destination import choose
from polish_cli.documents import limits
from polish_cli.output.views import View

RICH = ("--amount", "rich")
NAMES = ["a.txt", "一组/b.txt", "一组/c.md"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, modes or named pipes")


@pytest.fixture
def folder(tmp_path, essay):
    for name in NAMES:
        path = tmp_path / "class" / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(essay.encode())
    return tmp_path / "class"


def contents(folder):
    files = (each for each in folder.rglob("*") if each.is_file() and each.name != JOURNAL)
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in files}


def test_a_folder_is_mirrored_past_its_bad_files(folder, polisher, essay):
    (folder / ".git").mkdir()
    for name in (".hidden.txt", "~$a.docx", "photo.jpg", ".git/d.txt", "0.txt", "old.doc"):
        (folder / name).write_bytes(bytes(range(256)))
    before, out = contents(folder), folder.with_name("out")
    done = run(folder, "-o", out, *RICH)
    result = polisher.polish(essay, amount="rich")
    assert contents(out) == dict.fromkeys(NAMES, result.text.encode())
    assert contents(folder) == before
    binary, old, summary = done.err.splitlines()
    assert (done.returncode, done.out) == (2, "")
    assert "0.txt: a binary file" in binary and "old.doc" in old and "Save As" in old
    assert summary == f"Polished 3 files, adding {3 * len(result.edits)} modifiers. 2 files failed."


def test_running_again_does_only_what_has_changed(folder, essay):
    out = folder / "polished"
    run(folder, "-o", out)
    (out / "a.txt").write_text("老师改过的。", "utf-8")
    (out / "一组/c.md").unlink()
    (folder / "一组/b.txt").write_text(essay[:50], "utf-8")
    assert "Polished 2 files" in run(folder, "-o", out).err
    assert (out / "a.txt").read_text("utf-8") == "老师改过的。"
    assert set(contents(out)) == set(NAMES)
    assert "Polished 3 files" in run(folder, "-o", out, *RICH).err
    assert "3 already done" in run(out, "-w").err


@posix_only
def test_in_place_keeps_modes_and_links_and_never_polishes_twice(folder, polisher, essay):
    (folder / "a.txt").chmod(0o640)
    (folder / "link.txt").symlink_to("a.txt")
    (folder / "一组/b.txt").chmod(0o444)
    done = run(folder, "-w", *RICH)
    assert done.returncode == 2 and "b.txt: cannot write: the file is read-only" in done.err
    assert (folder / "一组/b.txt").read_bytes() == essay.encode()
    (folder / "一组/b.txt").chmod(0o644)
    assert "2 already done" in run(folder, "-w", *RICH).err
    assert set(contents(folder).values()) == {polisher.polish(essay, amount="rich").text.encode()}
    assert (folder / "a.txt").stat().st_mode & 0o777 == 0o640
    assert (folder / "link.txt").is_symlink()
    assert "Polished 3 files" in run(folder, "-w", "--redo").err


@posix_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_run_stopped_in_mid_write_resumes(folder, polisher, essay, stop):
    # A named pipe holds the run open, part of the way through writing its second file.
    pipe, out = folder.with_name("slow.jsonl"), folder.with_name("out")
    os.mkfifo(pipe)
    first, last = folder / "a.txt", folder / "一组/b.txt"
    command = [*COMMAND, first, pipe, last, "-o", out, *RICH]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process, pipe.open("wb", 0) as slow:
        slow.write(b'{"text": "a"}\n{oops\n')
        assert b"line 2" in process.stderr.readline()
        process.send_signal(stop)
        assert process.stderr.read() == b""
    assert [name for name in contents(out) if stop == signal.SIGINT or name[0] != "."] == ["a.txt"]
    done = run(first, last, "-o", out, *RICH)
    assert "Polished 1 file," in done.err and "1 already done" in done.err
    assert (out / "b.txt").read_bytes() == polisher.polish(essay, amount="rich").text.encode()


@posix_only
def test_a_full_disk_loses_no_original(folder):
    import resource

    before = contents(folder)
    done = subprocess.run(
        [*COMMAND, folder, "-w", *RICH],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert done.returncode == 2 and done.stderr.count(b"cannot write") == 3
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("paths", "views", "output", "in_place", "cause"),
    [
        (["a.txt"], [], "a.txt", False, "overwrite an input"),
        (["a.txt"], [], "一组/../a.txt", False, "overwrite an input"),
        (["a.txt"], [], ".", False, "overwrite an input"),
        (["."], [], ".", False, "overwrite an input"),
        (["."], [View.JSON], "a.txt", False, "overwrite an input"),
        (["."], [], "一组", False, "among the inputs"),
        (["a.txt", "一组/a.txt"], [], "out", False, "would both become"),
        (["."], [], "all.docx", False, "cannot be joined"),
        (["."], [], "all.jsonl", False, "add --json"),
        (["a.txt"], [], "a.pdf", False, "cannot be written; make a report"),
        (["a.txt"], [View.DIFF], "一组", False, "is a folder"),
        (["a.txt", "r.html"], [View.HTML], None, False, "-o r.html"),
        (["a.txt"], [], "b.txt", True, "-o and -w"),
        (["a.txt"], [View.DIFF], None, True, "--diff and -w"),
        (["-"], [], None, True, "standard input"),
    ],
)
def test_harmful_or_conflicting_plans_are_refused(
    folder, monkeypatch, paths, views, output, in_place, cause
):
    monkeypatch.chdir(folder)
    with pytest.raises(PolishError, match=cause):
        choose([Path(each) for each in paths], views, output, in_place)


def test_names_that_a_mac_takes_for_one_are_refused(folder, monkeypatch):
    (folder / "一组/A.txt").write_text("花开了。", "utf-8")
    monkeypatch.setattr("sys.platform", "darwin")
    with pytest.raises(PolishError, match="would both become"):
        choose([folder / "a.txt", folder / "一组/A.txt"], [], str(folder / "out"), False)


def test_a_format_is_not_converted(folder):
    assert_refused(run("a.txt", "-o", "b.docx", cwd=folder), "not converted")
    assert not (folder / "b.docx").exists()


def test_documents_past_the_limits_are_refused(tmp_path):
    (tmp_path / "long.txt").write_text("花" * (limits.MOST_CHARACTERS + 1), "utf-8")
    assert_refused(run(tmp_path / "long.txt"), "limit of 1,000,000")
    assert_refused(run(stdin=b"a" * (limits.MOST_TEXT_BYTES + 1)), "limit of 32 MB")
