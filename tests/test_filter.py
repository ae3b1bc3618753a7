"""The default command as a Unix filter: its views, its refusals and its preferences."""

import json
import os
import signal
import subprocess
from html.parser import HTMLParser

import pytest
from conftest import COMMAND, ESSAY, assert_refused, run

from polish_cli import PolishError
from polish_cli.output.diff import deletion_diff
from polish_cli.preferences import read_preferences, remember_to_avoid

RICH = ("--amount", "rich")
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)


def test_several_inputs_give_json_lines_in_order_past_a_missing_one(tmp_path, polisher, essay):
    texts = {"z.txt": essay * 4, "-": "小鸟在树上唱歌。", "a.txt": ""}
    for name in ("z.txt", "a.txt"):
        (tmp_path / name).write_bytes(texts[name].encode())
    done = run("--json", "z.txt", "-", "missing.txt", "a.txt", stdin=texts["-"], cwd=tmp_path)
    assert_refused(done, "missing.txt", "No such file")
    expected = [polisher.polish(text).to_dict(name) for name, text in texts.items()]
    assert list(map(json.loads, done.out.splitlines())) == expected


def test_a_diff_heads_each_of_several_files(tmp_path, polisher, essay):
    (tmp_path / "a.txt").write_text("no line end")
    done = run("--diff", *RICH, "a.txt", ESSAY, cwd=tmp_path)
    head, _, body = done.out.partition(f"==> {ESSAY} <==\n")
    assert head == "==> a.txt <==\nno line end\n"
    result = polisher.polish(essay, amount="rich")
    assert body.count("{+") == len(result.edits)
    assert body.replace("{+", "").replace("+}", "") == result.text


def test_deletions_are_marked():
    assert deletion_diff("看美丽的花\a", [(1, 4)], False) == "看[-美丽的-]花\\x07"
    assert "31m美丽的\x1b[0m" in deletion_diff("看美丽的花", [(1, 4)], True)


@pytest.mark.parametrize("text", ["", 'Only English.\r\n{"a": 1} </s> [red]\x1b[0m'])
def test_input_with_no_chinese_passes_through(text):
    done = run(stdin=text)
    assert (done.returncode, done.out, done.err) == (0, text, "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--diff", "--json"], "--diff and --json"),
        (["--amount", "lots"], "lots"),
        (["-i", ESSAY], "needs a terminal"),
        ([ESSAY, "-o", ESSAY], "overwrite an input"),
        ([ESSAY, "-o", "no/such/folder.txt"], "cannot write"),
        (["-"], "binary"),
        (["", "-w"], "empty"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause, tmp_path):
    done = run(*arguments, stdin=bytes(range(256)), cwd=tmp_path)
    assert_refused(done, cause)
    assert done.out == ""


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdin")
def test_a_redirected_input_is_not_overwritten(tmp_path):
    (path := tmp_path / "a.txt").write_text("小鸟在树上唱歌。", "utf-8")
    with path.open() as stdin:
        done = subprocess.run([*COMMAND, "-o", path], stdin=stdin, capture_output=True)
    assert done.returncode == 2 and b"overwrite an input" in done.stderr


def test_a_failed_run_keeps_the_earlier_output(tmp_path):
    (tmp_path / "out.jsonl").write_text("earlier")
    assert_refused(run("missing.txt", "--json", "-o", "out.jsonl", cwd=tmp_path), "missing.txt")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("status", [130, 141])
def test_ctrl_c_and_a_closed_pipe_end_quietly(status):
    record = b'{"text": "a"}\n'
    with subprocess.Popen([*COMMAND, "--format", "jsonl"], bufsize=0, **PIPES) as process:
        process.stdin.write(record)
        process.stdout.readline()
        if status == 130:
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
            process.stdin.write(record)
        assert (process.wait(), process.stderr.read()) == (status, b"")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.texts.append(data)


def test_a_report_marks_insertions_and_keeps_markup_as_text(tmp_path, polisher, essay):
    hostile = "<script>alert(1)</script><img src=x>&amp;"
    (tmp_path / "a&lt;.txt").write_text(hostile)
    assert run(ESSAY, "a&lt;.txt", "--html", "-o", "r.html", *RICH, cwd=tmp_path).returncode == 0
    page = Page((tmp_path / "r.html").read_text("utf-8"))
    result = polisher.polish(essay, amount="rich")
    assert (page.tags.count("article"), page.tags.count("ins")) == (2, len(result.edits))
    assert result.text.strip() in "".join(page.texts)
    assert {hostile, "a&lt;.txt"} <= set(page.texts)
    assert "script" not in page.tags and not page.attributes & {"src", "href"}


def test_preferences_apply_and_flags_override_them(tmp_path, polisher, essay):
    first, second, third, *_ = polisher.polish(essay, amount="rich").edits
    phrase = essay[second.offset - 1 : second.offset + 2]
    config = tmp_path / "config.toml"
    settings = f'amount = "rich"\r\navoid = ["{first.text}"]\r\nprotect = ["{phrase}"]\r\n'
    config.write_bytes(settings.encode("utf-8-sig"))
    env = {"POLISH_CONFIG": str(config)}
    text = run(ESSAY, "--avoid", f"别的，{third.text[:-1]}", env=env).out
    assert first.text not in text and third.text not in text and phrase in text
    assert len(text) > len(run(ESSAY, "--amount", "light", env=env).out)
    assert run(ESSAY, "--no-config", env=env).out == polisher.polish(essay).text
    config.write_text('dictionary = "gone.db"')
    assert_refused(run(ESSAY, env=env), str(tmp_path / "gone.db"))


def test_preferences_live_in_the_usual_place(tmp_path):
    done = run("--config-path", env={"POLISH_CONFIG": "", "XDG_CONFIG_HOME": str(tmp_path)})
    assert done.out.endswith(f"polish{os.sep}config.toml\n")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("amount = rich", "not valid TOML"),
        ('amount = "lots"', "light, normal, rich"),
        ('amonut = "rich"', 'unknown setting "amonut"'),
        ('avoid = "美丽"', "list of strings"),
        ("model = 3", "must be a string"),
        ("version = 2", "version is 2"),
    ],
)
def test_bad_preferences_name_the_file_and_the_cause(tmp_path, content, cause):
    (path := tmp_path / "config.toml").write_text(content, "utf-8")
    with pytest.raises(PolishError, match=f"config.toml: .*{cause}"):
        read_preferences(path)


def test_remembering_a_word_keeps_the_comments(tmp_path):
    (path := tmp_path / "config.toml").write_text('# 我的\navoid = ["美丽"]\n', "utf-8")
    remember_to_avoid(path, ["轻轻", "美丽"])
    assert read_preferences(path).avoid == ("美丽", "轻轻")
    assert path.read_text("utf-8").startswith("# 我的\n")
