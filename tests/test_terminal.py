"""Review, colour, hints and progress, in a real pseudo-terminal."""

import os
import shlex
import sys

import pytest
from conftest import COMMAND, ESSAY
from hypothesis import given
from hypothesis import strategies as st

from polish_cli import Edit, Result
from polish_cli.preferences import read_preferences
from polish_cli.review import Review

if sys.platform == "win32":
    pytest.skip("needs a pseudo-terminal", allow_module_level=True)
import pexpect

RICH = ("--amount", "rich")
POLISH = shlex.join(COMMAND)


def spawn(*arguments, cwd=None, shell=None, **env):
    command = ["sh", "-c", shell] if shell else [*COMMAND, *map(str, arguments)]
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **env}
    return pexpect.spawn(command[0], command[1:], cwd=cwd, env=env, encoding="utf-8", timeout=120)


def finish(terminal, status=0):
    screen = terminal.read()
    terminal.close()
    assert terminal.exitstatus == status, screen
    return screen


def press(terminal, keys):
    for key in keys:
        terminal.expect_exact("[u] undo")
        terminal.send(key)


@pytest.fixture
def path(tmp_path, essay):
    (tmp_path / "a.txt").write_bytes(essay.encode("gb18030"))
    return tmp_path / "a.txt"


@pytest.fixture(scope="module")
def edits(polisher, essay):
    return polisher.polish(essay, amount="rich").edits


def test_accept_skip_undo_and_quit(path, essay, edits):
    terminal = spawn("-i", path, "-w", *RICH)
    # An arrow key ends in "A", and an input method sends a full-width letter.
    press(terminal, ["\x1b[Ay", "y", "u", "n", "ｙ", "q"])
    finish(terminal)
    assert path.read_bytes().decode("gb18030") == Result.of(essay, [edits[0], edits[2]]).text


def test_alternatives_and_never_this_word(path, essay, edits):
    number, edit = next((n, e) for n, e in enumerate(edits) if len(e.alternatives) > 1)
    config = path.parent / "new" / "config.toml"
    terminal = spawn("-i", path, "-o", "b.txt", *RICH, cwd=path.parent, POLISH_CONFIG=str(config))
    press(terminal, "n" * number + "xayq")
    assert str(config) in finish(terminal)
    expected = essay[: edit.offset] + edit.alternatives[1] + essay[edit.offset :]
    assert path.with_name("b.txt").read_bytes().decode("gb18030") == expected
    assert read_preferences(config).avoid == (edit.text[:-1],)


def test_review_works_in_the_middle_of_a_pipe(path, essay, edits):
    terminal = spawn(shell=f"cat a.txt | {POLISH} -i --amount rich > b.txt", cwd=path.parent)
    terminal.expect_exact(f"1/{len(edits)}")
    terminal.send("y" * len(edits) + "\r")
    assert f"Accepted {len(edits)} of {len(edits)}" in finish(terminal)
    assert path.with_name("b.txt").read_bytes().decode("gb18030") == Result.of(essay, edits).text


def test_ctrl_c_saves_nothing_and_restores_the_terminal(path):
    before = path.read_bytes()
    terminal = spawn("-i", path, "-w", *RICH)
    press(terminal, "y")
    terminal.expect_exact("[u] undo")
    assert not terminal.getecho()
    terminal.sendintr()
    screen = terminal.read()
    assert terminal.getecho() and "Traceback" not in screen
    finish(terminal, 130)
    assert [each.read_bytes() for each in path.parent.iterdir()] == [before]


def test_a_file_edited_during_review_is_left_alone(path):
    terminal = spawn("-i", path, "-w", *RICH)
    press(terminal, "y")
    path.write_text("新的。", "utf-8")
    press(terminal, "q")
    assert "changed while" in finish(terminal, 2)
    assert path.read_text("utf-8") == "新的。"


def test_a_review_of_a_folder_goes_on_where_it_was_quit(path):
    path.with_name("b.txt").write_bytes(path.read_bytes())
    for name, keys in (("a.txt", "q"), ("a.txt", "yq"), ("b.txt", "yq")):
        terminal = spawn("-i", ".", "-w", *RICH, cwd=path.parent)
        terminal.expect(r"==> (\S+) <==")
        assert terminal.match[1] == name
        press(terminal, keys)
        finish(terminal)
    assert path.read_bytes() == path.with_name("b.txt").read_bytes()


@given(st.lists(st.sampled_from(["accept", "skip", "next_alternative", "never", "undo"])))
def test_no_keys_repeat_a_word_or_offer_a_barred_one(actions):
    suggested = [Edit(n, f"{word}的", "", 1, ("甲的", "乙的")) for n, word in enumerate("丙丁戊")]
    review = Review(Result.of("花草木", suggested))
    for action in actions:
        getattr(review, action)()
        words = [edit.text for edit in review.accepted]
        assert len(set(words)) == len(words)
        assert not review.offer or review.offer.text[:-1] not in review.barred
    for _ in actions:
        review.undo()
    assert (review.position, review.accepted, review.barred) == (0, (), ())


def test_a_diff_is_coloured_unless_no_color_is_set():
    coloured = finish(spawn(ESSAY, "--diff", *RICH))
    assert "\x1b[" in coloured and "{+" not in coloured
    plain = finish(spawn(ESSAY, "--diff", *RICH, NO_COLOR="1"))
    assert "\x1b" not in plain and "{+" in plain


def test_adding_nothing_is_mentioned():
    assert "nothing was added; try --amount rich" in finish(spawn(shell=f"echo hi | {POLISH}"))


def test_a_typed_essay_needs_one_ctrl_d():
    terminal = spawn("--diff", *RICH, NO_COLOR="1")
    terminal.expect_exact("Ctrl-D")
    terminal.send("小鸟在树上唱歌。\n阳光洒在院子里。\n\x04")
    assert "{+" in finish(terminal)


def test_a_folder_shows_progress_and_a_summary(path):
    path.with_name("b.txt").write_bytes(path.read_bytes())
    screen = finish(spawn(path.parent, "-w"))
    assert "2/2" in screen and "Polished 2 files" in screen


@pytest.mark.parametrize("flag", ["--diff", "--json", "-i"])
def test_control_characters_do_not_reach_the_terminal(tmp_path, flag):
    text = "\x1b]0;x\x07\x9b2J\u202e阳光洒在院子里，露珠在荷叶上滚动。\r盖住"
    (tmp_path / "a\x1b[2J.txt").write_text(text, "utf-8")
    (tmp_path / "b\x1b[2J.doc").touch()
    terminal = spawn(tmp_path, flag, *RICH, NO_COLOR="1")
    screen = ""
    if flag == "-i":
        terminal.expect_exact("[u] undo")
        screen = terminal.before
        terminal.send("n" * 9)
    screen += finish(terminal, 2)
    assert "b\\x1b[2J.doc" in screen and "阳光" in screen
    assert not set(screen) & set("\x1b\x07\x9b\u202e") and "\r盖" not in screen
