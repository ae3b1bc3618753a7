"""`--help`, the man pages, the reference and shell completion."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from conftest import run

from polish_cli.cli.app import SUBCOMMANDS, command

ROOT = Path(__file__).parent.parent
BUILD = runpy.run_path(str(ROOT / "man/build.py"))
NAMES = ["", *SUBCOMMANDS]


def parse(line):
    """Parse a command line as `polish` would, without running it; return the command's name."""
    words = shlex.split(line.rpartition("| ")[2])
    assert words[0] == "polish"
    return command().make_context("polish", words[1:]).command.name


def test_the_man_pages_and_the_reference_are_up_to_date():
    outputs = BUILD["outputs"]()
    stale = [path.name for path, text in outputs.items() if path.read_text("utf-8") != text]
    assert not stale, "run python man/build.py"
    assert set(ROOT.glob("man/*.1")) <= set(outputs)


def test_every_man_page_is_installed():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    shared = project["tool"]["hatch"]["build"]["targets"]["wheel"]["shared-data"]
    pages = [path.name for path in ROOT.glob("man/*.1")]
    assert shared == {f"man/{page}": f"share/man/man1/{page}" for page in pages}


@pytest.mark.skipif(not shutil.which("groff"), reason="needs groff")
def test_the_man_pages_are_valid():
    pages = sorted(ROOT.glob("man/*.1"))
    done = subprocess.run(["groff", "-k", "-man", "-Tutf8", "-ww", *pages], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert "阳光" in done.stdout.decode()


def test_every_variable_of_ours_is_documented():
    source = "".join(path.read_text("utf-8") for path in ROOT.glob("polish_cli/**/*.py"))
    documented = {name for name in BUILD["TEXTS"]["environment"] if name.startswith("POLISH_")}
    assert set(re.findall(r'"(POLISH_\w+)"', source)) == documented


def test_the_manuals_examples_are_accepted():
    for page in BUILD["pages"]():
        lines = [line for line in page.examples.values() if "--install-completion" not in line]
        assert {parse(line) for line in lines} == {page.title}


@pytest.mark.parametrize("name", NAMES)
def test_help_has_every_flag_and_an_example(name):
    # Windows gives a pipe such an encoding, which has no Chinese.
    done = run(*name.split(), "--help", env={"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, done.err) == (0, "")
    assert parse(re.search(r"^Example: (.*?)\r?$", done.out, re.M)[1]) == f"polish {name}".strip()
    flags = {flag for each in command(name).params for flag in each.opts if flag[0] == "-"}
    assert flags <= set(re.findall(r"--?[\w-]+", done.out))
    assert all(meaning for rows in command(name).sections().values() for _, meaning in rows)


def test_help_gives_each_subcommand_a_line():
    text = run("-h").out
    assert all(re.search(rf"^  {name} +[A-Z].*\.\r?$", text, re.M) for name in SUBCOMMANDS)


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["lookup", "阳光"]])
def test_quick_commands_import_nothing_heavy(arguments):
    line = [sys.executable, "-X", "importtime", "-m", "polish_cli", *arguments]
    report = subprocess.run(line, capture_output=True, check=True).stderr.decode()
    imported = set(re.findall(r"\| +(\w+)", report))
    assert "typer" in imported
    assert not imported & {"chardet", "numpy", "onnxruntime", "rich", "rjieba", "sqlite_utils"}


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("e", ["eval", "essay.txt"]),
        ("es", []),  # The shell then offers files itself.
        ("essay.txt e", []),
        ("--am", ["--amount"]),
        ("essay.txt --amount ", ["light", "normal", "rich"]),
        ("lookup --l", ["--limit"]),
        ("index --parser l", ["ltp"]),
    ],
)
def test_completion(tmp_path, typed, offered):
    (tmp_path / "essay.txt").touch()
    shell = {
        "_POLISH_COMPLETE": "complete_bash",
        "COMP_WORDS": f"polish {typed}",
        "COMP_CWORD": str(typed.count(" ") + 1),
    }
    assert run(cwd=tmp_path, env=shell).out.split() == offered


def test_the_python_pages_examples_run(capsys):
    page = (ROOT / "docs/python.md").read_text("utf-8")
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.S)), {})
    assert re.search(r"# (missing\.db.*)", page)[1] in capsys.readouterr().out
