"""JSONL, CSV and Excel files."""

import csv
import gzip
import io
import json
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import openpyxl
import pytest
from conftest import COMMAND, assert_refused, run
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Alignment

from polish_cli import Edit, PolishError, Result
from polish_cli.corpus.reading import read_corpus
from polish_cli.documents.sources import Handling, opened

TEXTS = [
    "阳光洒在院子里，露珠在荷叶上滚动。",
    '小鸟在树上唱歌。\n他说:"好",雨点打在窗户上;风停了。',
]
RICH = ("--amount", "rich")


@pytest.fixture(scope="module")
def polished(polisher):
    texts = [polisher.polish(text, amount="rich").text for text in TEXTS]
    assert not set(texts) & set(TEXTS)
    return texts


def line(**record):
    return json.dumps(record, ensure_ascii=False) + "\n"


def table(rows, delimiter=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    return buffer.getvalue()


def marked(path, field="作文"):
    """Write a file back with a mark in front of each essay, which needs no model."""
    with opened(path, Handling(field=field, into="polished")) as (_, source):
        mark = [Edit(0, "好", "", 1)]
        pairs = ((p, Result.of(p.text, mark) if p.text else None) for p in source.pieces())
        return b"".join(source.save(pairs))


def test_jsonl_gains_a_field_and_keeps_every_other_byte(polished):
    first = f'{{"n":1.10, "big":12345678901234567890123,"body":"{TEXTS[0]}"}}'
    second = json.dumps({"body": TEXTS[1]})
    source = f'{first}\r\n\r\n{{"body": null}}\r\n{second}'
    done = run("--format", "jsonl", "--field", "body", "--into", "new", *RICH, stdin=source)
    assert done.out.split("\r\n") == [
        f'{first[:-1]}, "new": "{polished[0]}"}}',
        "",
        '{"body": null}',
        json.dumps({"body": TEXTS[1], "new": polished[1]}),
    ]


def test_a_bad_record_is_named_and_kept_and_the_rest_go_on(polished):
    bad = [b"{oops\n", b'{"text": 5}\n', b"[]\n", b'{"other": 1}\n']
    half_an_emoji = json.dumps({"text": TEXTS[0] + "\ud83d"}).encode()
    done = run(
        "--format",
        "jsonl",
        *RICH,
        stdin=line(text=TEXTS[0]).encode() + b"".join(bad) + half_an_emoji,
    )
    lines = done.stdout.splitlines(keepends=True)
    assert done.returncode == 2
    assert lines[1:-1] == bad
    assert json.loads(lines[0])["polished"] == polished[0]
    assert json.loads(lines[-1])["polished"].endswith("\ud83d")
    assert [f"line {n}:" in each for n, each in enumerate(done.err.splitlines(), 2)] == [True] * 4


def test_the_first_result_comes_before_the_input_ends(polished):
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "--format", "jsonl", *RICH], **pipes) as process:
        for text, expected in zip(TEXTS, polished, strict=True):
            process.stdin.write(line(text=text).encode())
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["polished"] == expected
    assert process.returncode == 0


def test_records_keep_their_order_and_compression(tmp_path):
    lines = [line(id=n, text=TEXTS[0] * (1 + 5 * (n % 7 == 0))) for n in range(30)]
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress("".join(lines).encode()))
    assert run("a.jsonl.gz", "-w", cwd=tmp_path).returncode == 0
    with gzip.open(tmp_path / "a.jsonl.gz") as file:
        assert [(r["id"], "polished" in r) for r in map(json.loads, file)] == [
            (n, True) for n in range(30)
        ]
    assert_refused(run("a.jsonl.gz", "-w", cwd=tmp_path), "already has", "--into")
    assert [each.name for each in tmp_path.iterdir()] == ["a.jsonl.gz"]


def test_an_interrupted_file_of_records_resumes_from_its_checkpoint(tmp_path):
    lines = [line(text=f"{n}。小鸟在树上唱歌。") for n in range(80)]
    command = [*COMMAND, "--format", "jsonl", "-o", tmp_path / "out.jsonl"]

    def saved_rows():
        for path in tmp_path.glob(".*.partial"):
            with closing(sqlite3.connect(path)) as database:
                if database.execute("SELECT 1 FROM sqlite_master").fetchone():
                    return database.execute("SELECT count(*) FROM done").fetchone()[0]
        return 0

    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        process.stdin.write("".join(lines[:70]).encode())
        process.stdin.flush()
        while not saved_rows() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    (checkpoint,) = tmp_path.iterdir()
    # An edit that no model makes shows which records were not polished again.
    with closing(sqlite3.connect(checkpoint)) as database, database:
        database.execute(
            "UPDATE done SET edits = ?", [json.dumps([Edit(0, "旧", "", 1).to_dict()])]
        )
    subprocess.run(command, input="".join(lines).encode(), check=True)
    records = [json.loads(each) for each in (tmp_path / "out.jsonl").read_bytes().splitlines()]
    assert len(records) == 80
    assert sum(each["polished"].startswith("旧") for each in records) == 50
    assert not checkpoint.exists()


def test_a_csv_from_a_chinese_excel(tmp_path, polished):
    rows = [
        ["作文"],
        [],
        ["姓名", " 作文 ", "学号"],
        ["小明", TEXTS[0], "007"],
        ["", "", ""],
        ["小红", TEXTS[1]],
    ]
    (tmp_path / "a.csv").write_bytes(table(rows, ";").encode("gb18030"))
    done = run("a.csv", "--field", "作文", *RICH, cwd=tmp_path)
    rows[2] += ["polished"]
    rows[3] += [polished[0]]
    rows[5] += ["", polished[1]]
    assert list(csv.reader(io.StringIO(done.stdout.decode("gb18030")), delimiter=";")) == rows
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    shown = run("a.csv", "--field", "作文", "--diff", cwd=tmp_path, env=ascii_locale).out
    assert "==> a.csv, line 4 (小明) <==\n" in shown
    assert_refused(run("a.csv", cwd=tmp_path), "--field", "姓名, 作文, 学号")


@pytest.mark.parametrize(
    "rows",
    [
        [["科目", "作文"], [], ["姓名", "学号", "作文"], ["小明", "7", "花"]],
        [["", "类型", "作文"], ["0", "作文", "花"]],
    ],
)
def test_a_note_or_a_value_is_not_taken_for_the_header(tmp_path, rows):
    (tmp_path / "a.csv").write_bytes(table(rows).encode())
    assert [each.text for each in read_corpus([tmp_path], field="作文")] == ["花"]


CELLS = st.text(st.sampled_from('花 ,;\t|"\r\n=a'), max_size=8)


@given(st.lists(st.tuples(CELLS, CELLS, CELLS), max_size=4), st.sampled_from(",;\t|"))
def test_any_csv_keeps_its_cells(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(table([("甲", "作文", "乙"), *rows], delimiter).encode("utf-8-sig"))
    text = marked(path).decode("utf-8-sig")
    _, *after = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    assert [tuple(row[:3]) for row in after] == rows
    assert all(row[3] == "好" + row[1] for row in after if row[1].strip())


def test_new_cells_are_never_formulas(tmp_path):
    formulas = ["=1+1", "+1", "-1", "@A1", "\t=1"]
    done = run("--format", "csv", stdin=table([["text"], *([each] for each in formulas)]))
    assert list(csv.reader(io.StringIO(done.out)))[1:] == [[f, f"'{f}"] for f in formulas]
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active.append(["=1+1"])
    book.active["A2"].data_type = "s"
    book.save(tmp_path / "a.xlsx")
    run("a.xlsx", "-w", cwd=tmp_path)
    cell = openpyxl.load_workbook(tmp_path / "a.xlsx").active["B2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "text,text\n花,草\n", "two columns"),
        ("a.csv", 'text\n花\n"草\n木\n', "line 3: a quotation mark"),
        ("a.csv", "id,text\n1,花,草\n", "line 2: more cells"),
        pytest.param("a.csv", "\n" * 100 + "text\n花\n", "no column", id="header too far down"),
        ("a.jsonl", '{"body": "花"}\n', r"found: body\); name one with --field"),
        ("a.jsonl", '[\n{"text": "花"}\n]', "one object a line"),
        ("a.jsonl.gz", "花", "gzip"),
        ("a.xlsx", "花", "not a .xlsx"),
        ("a.xls", "花", "Save As"),
    ],
)
def test_ambiguous_records_name_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content, "utf-8")
    with pytest.raises(PolishError, match=cause):
        list(read_corpus([tmp_path / name]))


def test_a_workbook_gains_a_column_and_keeps_the_rest(tmp_path, polished):
    book = openpyxl.Workbook()
    book.active.append(["说明"])
    for title in ("一班", "二班"):
        sheet = book.create_sheet(title)
        for row in (
            ["作文"],
            [],
            ["姓名", "作文", "分数"],
            ["小明", TEXTS[0], 90],
            [],
            ["小红", TEXTS[1], "=C4"],
        ):
            sheet.append(row)
        sheet.merge_cells("A1:C1")
        sheet["B4"].alignment = Alignment(wrap_text=True)
        sheet.column_dimensions["B"].width = 60
    chart = BarChart()
    chart.add_data(Reference(sheet, 3, 4, 3, 6))
    sheet.add_chart(chart)
    book.save(tmp_path / "a.xlsx")
    assert run("a.xlsx", "--field", "作文", "-o", "b.xlsx", *RICH, cwd=tmp_path).returncode == 0
    before, after = (openpyxl.load_workbook(tmp_path / name) for name in ("a.xlsx", "b.xlsx"))
    for title in ("一班", "二班"):
        rows = list(after[title].values)
        assert [row[:3] for row in rows] == list(before[title].values)
        assert [row[3] for row in rows] == [None, None, "polished", polished[0], None, polished[1]]
        assert after[title]["D4"].alignment.wrap_text
        assert after[title].column_dimensions["D"].width == 60
    assert len(after["二班"]._charts) == 1
    assert list(after.worksheets[0].values) == [("说明",)]
    documents = read_corpus([tmp_path / "b.xlsx"], field="polished")
    assert [each.text for each in documents] == polished * 2


@pytest.mark.parametrize(
    ("width", "last_hidden", "expected"),
    [
        (60, "XFD", [(1, 1, 60, False), (2, 2, 60, False), (3, 16_384, 13, True)]),
        (None, "C", [(3, 3, 13, True)]),
        (None, "B", []),
    ],
)
def test_the_new_column_shows_where_unused_ones_are_hidden(tmp_path, width, last_hidden, expected):
    book = openpyxl.Workbook()
    book.active.append(["作文"])
    book.active.append(["花"])
    if width:
        book.active.column_dimensions["A"].width = width
    book.active.column_dimensions.group("B", last_hidden, hidden=True)
    book.save(tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(io.BytesIO(marked(tmp_path / "a.xlsx"))).active
    assert sheet["B2"].value == "好花"
    assert [(c.min, c.max, c.width, c.hidden) for c in sheet.column_dimensions.values()] == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
def test_a_long_file_is_detected_wherever_its_start_is_cut(tmp_path, encoding):
    texts = [TEXTS[0] + "😀"] * 1700
    for shift in range(4):
        lines = [" " * shift, *(line(text=text) for text in texts)]
        (tmp_path / "a.jsonl").write_bytes("".join(lines).encode(encoding))
        assert [each.text for each in read_corpus([tmp_path])] == texts


def test_a_record_is_named_by_its_id(tmp_path):
    (tmp_path / "a.jsonl").write_text(line(id="甲", text="花") + line(text="草"), "utf-8")
    names = [each.name for each in read_corpus([tmp_path])]
    assert names == ["甲", f"{tmp_path / 'a.jsonl'}, line 2"]
    first, second = map(json.loads, run("a.jsonl", "--json", cwd=tmp_path).out.splitlines())
    assert (first["path"], first["line"], first["id"], second["line"]) == ("a.jsonl", 1, "甲", 2)


@pytest.mark.parametrize(
    ("stdin", "documents"),
    [
        ("金色的阳光洒下来。\n碧绿的荷叶摇着。\n", 1),
        (line(text="金色的阳光洒下来。") + line(text="碧绿的荷叶摇着。"), 2),
    ],
)
def test_index_takes_text_or_jsonl_on_standard_input(tmp_path, stdin, documents):
    done = run("index", "-o", tmp_path / "a.db", stdin=stdin)
    assert f"2 modifiers in {documents} document" in done.err


def test_index_reads_every_format_and_names_a_bad_file(tmp_path):
    import docx

    folder = tmp_path / "class"
    folder.mkdir()
    (folder / "a.md").write_text("金色的**阳光**洒下来。\n\n    碧绿的荷叶摇着。\n", "utf-8")
    (folder / "b.csv").write_text("作文\n金色的阳光照着我。\n", "gb18030")
    (folder / "c.doc").write_bytes(b"old")
    document = docx.Document()
    document.add_paragraph("金色的阳光照进来。")
    document.save(folder / "d.docx")
    done = run("index", folder, "--field", "作文", "-o", tmp_path / "a.db")
    assert done.returncode == 2
    assert "c.doc" in done.err and "3 modifiers in 3 documents" in done.err
