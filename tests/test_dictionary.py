import gzip
import json
import lzma
import shlex
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import COMMAND, assert_refused, run

from polish_cli import Polisher
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.lexicon import read_lexicon

TEXT = "温暖的阳光照进屋里。我轻轻地推开门，温暖的阳光落在肩上。"


def counts(path, head):
    return {pair.modifier: pair.occurrences for pair in Dictionary(path).modifiers(head)}


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "my words.db"
    assert run("index", "-o", path, stdin=TEXT).returncode == 0
    return path


def test_index_counts_both_kinds_and_lookup_goes_both_ways(database):
    assert run("lookup", "阳光", "--dictionary", database).out == "温暖的\t阳光\t2\n"
    for word in ("轻轻", "轻轻地"):
        assert run("lookup", word, "--dictionary", database).out == "轻轻地\t推开\t1\n"


def test_lookup_exits_with_1_when_it_finds_nothing():
    done = run("lookup", "'; DROP TABLE pairs")
    assert (done.returncode, done.out) == (1, "")
    assert "灿烂的\t阳光" in run("lookup", "阳光").out


def test_index_reads_every_source_and_counts_a_document_once(tmp_path, database):
    folder = tmp_path / "corpus" / "inner"
    folder.mkdir(parents=True)
    (folder / "again.txt").write_text(TEXT + "\r\n", "utf-8")
    for name, opener in {"a.jsonl": open, "b.jsonl.xz": lzma.open, "c.jsonl.gz": gzip.open}.items():
        with opener(folder / name, "wt", encoding="utf-8") as file:
            file.write(json.dumps({"text": f"灿烂的阳光照着{name}。"}) + "\n")
    done = run("index", folder.parent, "-o", database)
    assert counts(database, "阳光") == {"灿烂的": 3, "温暖的": 2}
    command = shlex.split(done.err.splitlines()[-1].partition(": ")[2])
    assert command[:3] == ["polish", "--dictionary", str(database)]


def test_index_can_start_from_the_shipped_dictionary(tmp_path):
    run("index", "-o", tmp_path / "d.db", "--from-shipped", stdin=TEXT)
    assert counts(tmp_path / "d.db", "阳光")["温暖的"] == counts(None, "阳光")["温暖的"] + 2


def test_names_stay_out(tmp_path):
    run("index", "-o", tmp_path / "d.db", stdin="可爱的王小明笑了。可爱的小草醒了。")
    assert [pair.head for pair in Dictionary(tmp_path / "d.db").heads("可爱")] == ["小草"]


def test_a_failed_run_leaves_the_dictionary_whole(tmp_path, database):
    before = database.read_bytes()
    (tmp_path / "bad.jsonl").write_text('{"text": "灿烂的阳光来了。"}\n{oops\n', "utf-8")
    assert_refused(run("index", tmp_path / "bad.jsonl", "-o", database), "bad.jsonl", "2")
    assert database.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_an_interrupted_run_ends_quietly_and_leaves_the_dictionary_whole(tmp_path, database):
    before = database.read_bytes()
    process = subprocess.Popen(
        [*COMMAND, "index", "-o", database],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    while len(list(tmp_path.iterdir())) < 2 and process.poll() is None:
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert (process.wait(), process.communicate()[1]) == (130, b"")
    assert (list(tmp_path.iterdir()), database.read_bytes()) == ([database], before)


def test_index_never_overwrites_another_kind_of_file(tmp_path):
    essay = tmp_path / "essay.txt"
    essay.write_text(TEXT, "utf-8")
    assert_refused(run("index", essay, "-o", essay), "essay.txt", "dictionary")
    assert essay.read_text("utf-8") == TEXT


def test_damaged_and_newer_dictionaries_are_refused(tmp_path, database):
    cut = tmp_path / "cut.db"
    cut.write_bytes(database.read_bytes()[:5000])
    assert_refused(run("--dictionary", cut, stdin="花开了。"), "cut.db", "damaged")
    assert_refused(run("--dictionary", tmp_path / "none.db", stdin="花开了。"), "none.db")
    sqlite3.connect(database).execute("PRAGMA user_version = 99")
    assert_refused(run("lookup", "花", "--dictionary", database), "newer")


def test_an_own_dictionary_brings_in_a_word_that_the_model_never_saw(tmp_path, polisher):
    (tmp_path / "words.txt").write_text("蜜糖色\n", "utf-8")
    corpus = "蜜糖色的阳光照着田野。蜜糖色的阳光落在墙上。我喜欢蜜糖色的阳光。"
    run("index", "--lexicon", tmp_path / "words.txt", "-o", tmp_path / "d.db", stdin=corpus)

    def offered(each):
        edits = each.polish("早晨，阳光洒在院子里。", amount="rich").edits
        return [word for edit in edits for word in (edit.text, *edit.alternatives)]

    assert "蜜糖色的" in offered(Polisher(dictionary=tmp_path / "d.db"))
    assert "蜜糖色的" not in offered(polisher)


def test_a_bad_lexicon_names_its_line(tmp_path):
    (tmp_path / "words.txt").write_text("鲜艳\nbright\n", "utf-8")
    done = run("index", "--lexicon", tmp_path / "words.txt", "-o", tmp_path / "d.db", stdin=TEXT)
    assert_refused(done, "line 2")


def test_a_lexicon_from_a_spreadsheet_is_read_and_a_stray_column_refused(tmp_path):
    path = tmp_path / "words.csv"
    path.write_text('"火红","的","0","Fact"\r\n', "utf-8-sig")
    assert read_lexicon(path) == {"火红": ("的", 0, True)}
    path.write_text("火红,的,0,red\n", "utf-8")
    assert_refused(run("index", "--lexicon", path, "-o", tmp_path / "d.db", stdin=TEXT), "line 1")


def test_the_shipped_dictionary_holds_the_reviewable_lexicon():
    source = Path(__file__).parent.parent / "dictionary" / "lexicon.tsv"
    assert Dictionary().lexicon == read_lexicon(source)
