import base64
import http.client
import io
import json
import os
import signal
import socket
import urllib.error
import urllib.request
import zipfile
from concurrent.futures import ThreadPoolExecutor

import docx
import pytest
from conftest import assert_refused, run
from hypothesis import given
from hypothesis import strategies as st
from serving import serving

JSON = {"Content-Type": "application/json"}
SENTENCE = "阳光洒在湖面上，柳枝在风中摆动"


@pytest.fixture(scope="module")
def server():
    with serving("--allow-host", "Classroom.test:8000") as client:
        yield client
    assert client.log == "", "the server logged a request or a fault"


def upload(name, data):
    return {"name": name, "data": base64.b64encode(data).decode()}


def post(server, route, **body):
    answer = server.post(f"/api/{route}", json=body)
    assert answer.status_code == 200, answer.text
    return answer


@pytest.mark.parametrize("amount", [None, "rich"])
def test_the_answer_is_the_command_lines_json(server, essay, amount):
    text = "\ufeff" + essay.replace("天刚亮", "🌄天刚亮").replace("\n", "\r\n")
    printed = run("--json", *(["--amount", amount] if amount else []), stdin=text).out
    asked = {"amount": amount} if amount else {}
    assert post(server, "polish", text=text, **asked).json() == json.loads(printed)


def test_forty_at_once_get_their_own_answers(server, polisher):
    texts = [f"第{n}天，{SENTENCE}。" + "我们走了。" * (n % 3) for n in range(40)]
    amounts = ["light", "normal", "rich", "rich"] * 10

    def ask(text, amount):
        return post(server, "polish", text=text, amount=amount).json()

    with ThreadPoolExecutor(40) as pool:
        answers = list(pool.map(ask, texts, amounts))
    for text, amount, answer in zip(texts, amounts, answers, strict=True):
        assert answer == polisher.polish(text, amount=amount).to_dict()
    assert any(answer["edits"] for answer in answers)


@pytest.mark.parametrize(
    ("before", "sentence", "after"),
    [
        ("", SENTENCE + "。", ""),
        ("🌸露珠在荷叶上滚动", SENTENCE, "河水从桥下流过。"),
        ("小鸟在树上唱歌。\n", f"　　{SENTENCE}。\n", "蜻蜓停在花瓣上"),
    ],
)
def test_only_the_source_sentence_is_polished(server, before, sentence, after):
    asked = {"before": before, "sentence": sentence, "after": after, "amount": "rich"}
    answer = post(server, "sentence", **asked).json()
    assert answer["edits"]
    assert "".join(answer["between"]) == sentence
    listed = {each["head"]: each["modifiers"] for each in answer["phrases"]}
    assert "阳光" in listed
    assert all(head in sentence and len(listed[head]) <= 5 for head in listed)
    for edit in answer["edits"]:
        assert edit["head"] in sentence[edit["offset"] :]
        assert edit["retrieved"] == (edit["text"] in listed.get(edit["head"], ()))


def test_a_review_offers_the_edits_and_more_from_the_dictionary(server, polisher, essay):
    review = post(server, "review", **upload("a.txt", essay.encode("gb18030")), amount="rich")
    offered, edits = review.json()["edits"], polisher.polish(essay, amount="rich").edits
    assert "".join(review.json()["between"]) == essay
    assert any(each["others"] for each in offered)
    for each, edit in zip(offered, edits, strict=True):
        assert [offer["text"] for offer in each["suggested"]] == [edit.text, *edit.alternatives]
        for offer in each["suggested"] + each["others"]:
            assert offer["retrieved"] == polisher.engine.dictionary.has(offer["text"], edit.head)


def test_traditional_essays_are_offered_traditional_words(server):
    text = "陽光灑在湖面上，柳枝在風中擺動。"
    edits = post(server, "review", text=text, amount="rich").json()["edits"]
    phrases = post(server, "sentence", sentence=text, amount="rich").json()["phrases"]
    others = "".join(offer["text"] for edit in edits for offer in edit["others"])
    listed = "".join(each["head"] + "".join(each["modifiers"]) for each in phrases)
    assert others and "陽光" in listed
    assert (others + listed).encode("big5hkscs", "replace").count(b"?") == 0


def test_markdown_is_polished_as_by_the_command_line(server, essay, tmp_path):
    path = tmp_path / "a.md"
    path.write_bytes(
        f"# {essay}\n`{SENTENCE}`，**露珠**在荷叶上滚动。\n".replace("　", "").encode()
    )
    source = upload(path.name, path.read_bytes())
    offered = post(server, "review", **source, amount="rich").json()["edits"]
    edits = [{"offset": each["offset"], "text": each["suggested"][0]["text"]} for each in offered]
    assert edits
    saved = post(server, "download", **source, edits=edits).content
    assert saved == run("--amount", "rich", path).stdout


def test_preferences_are_honoured(polisher, essay, tmp_path):
    first, *_, last = (e for e in polisher.polish(essay, amount="rich").edits if e.retrieved)
    path = tmp_path / "config.toml"
    phrase = essay[last.offset - 2 : last.offset + 3]
    path.write_text(f'amount = "rich"\navoid = ["{first.text}"]\nprotect = ["{phrase}"]', "utf-8")
    with serving(env={**os.environ, "POLISH_CONFIG": str(path)}) as server:
        assert server.get("/api/settings").json()["amount"] == "rich"
        review = post(server, "review", text=essay)
    assert first.text not in [
        offer["text"] for e in review.json()["edits"] for offer in e["suggested"] + e["others"]
    ]
    assert last.offset not in [edit["offset"] for edit in review.json()["edits"]]


def test_a_zip_keeps_encodings_and_has_safe_distinct_names(server):
    names = ["作文.txt", "作文.TXT", "../上/级.txt", ""]
    edits = [{"offset": 0, "text": "温暖的"}]
    essays = [{**upload(name, SENTENCE.encode("gb18030")), "edits": edits} for name in names]
    archive = zipfile.ZipFile(io.BytesIO(post(server, "zip", essays=essays).content))
    assert archive.namelist() == ["作文.txt", "作文 (2).TXT", "__上_级.txt", "_"]
    assert archive.read("作文.txt") == f"温暖的{SENTENCE}".encode("gb18030")


@given(st.text("春a😀 \t\r\n\x0b\x1b\u2028<&", max_size=12))
def test_any_text_downloads_as_word_with_the_edit_in_place(server, head):
    edits = [{"offset": len(head), "text": "温暖的"}]
    data = post(server, "download", text=f"{head}阳光", edits=edits, word=True).content
    body = docx.Document(io.BytesIO(data)).element
    assert body.xpath("//w:ins//w:t/text()") == ["温暖的"]
    assert "".join(post(server, "review", **upload("a.docx", data)).json()["between"]).endswith(
        "温暖的阳光\n"
    )


@pytest.mark.parametrize(
    ("route", "body", "reason"),
    [
        ("polish", b"{", "not valid JSON"),
        ("polish", b"", "required"),
        ("polish", b"[]", "body"),
        ("polish", b"[" * 100_000, "body"),
        ("polish", '{"text": "春天"}'.encode("gb18030"), "body"),
        ("polish", rb'{"text": "\ud83d"}', "text"),
        ("polish", rb'{"text": "", "\ud83d": 1}', "unicode"),
        ("polish", b'{"text": NaN}', "text"),
        ("polish", {"text": "a\0b"}, "binary"),
        ("polish", {"text": "春", "amount": "lots"}, "'light'"),
        ("polish", {"text": "春", "amuont": "rich"}, "amuont"),
        ("sentence", {"sentence": " "}, "sentence"),
        ("review", {}, "either text or data"),
        ("review", {"data": "春"}, "data"),
        ("review", {"data": "!!!!"}, "data"),
        ("review", upload("a.docx", b"PK not a zip"), "a.docx: damaged"),
        ("review", upload("a.doc", b"old"), "Save As"),
        ("review", upload("a.txt", b"a" * 1_000_001), "over the limit"),
        ("download", {"text": "春", "edits": [{"offset": 5, "text": "美的"}]}, "offset 5"),
        ("download", {"text": "春", "edits": [{"offset": 0, "text": "\x01"}]}, "edits.0.text"),
        ("zip", {"essays": []}, "essays"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_body_gets_a_reason(server, route, body, reason):
    content = body if isinstance(body, bytes) else json.dumps(body)
    answer = server.post(f"/api/{route}", content=content, headers=JSON)
    assert answer.status_code in (400, 422)
    assert reason in answer.json()["detail"]


def test_a_form_is_told_to_send_json(server):
    assert "Content-Type" in server.post("/api/polish", data={"text": "春"}).json()["detail"]


@pytest.mark.parametrize("route", ["polish", "sentence", "review", "download", "zip"])
def test_an_oversized_body_is_refused_before_it_is_sent(server, route):
    connection = http.client.HTTPConnection(server.base_url.host, server.base_url.port, timeout=60)
    connection.request("POST", f"/api/{route}", headers={**JSON, "Content-Length": str(10**9)})
    assert connection.getresponse().status == 413
    connection.close()


def test_oversized_text_gets_413_however_it_is_sent(server):
    assert server.post("/api/polish", json={"text": "春" * 1_000_001}).status_code == 413
    chunks = (b" " * 1_000_000 for _ in range(20))
    assert server.post("/api/polish", content=chunks, headers=JSON).status_code == 413
    # urllib asks for the connection to be closed, and reads nothing until it has sent everything.
    request = urllib.request.Request(f"{server.base_url}api/polish", b" " * 30_000_000, JSON)
    with pytest.raises(urllib.error.HTTPError, match="413"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "classroom.test", "Origin": "https://classroom.test"}, 200),
        ({"Host": "other.test"}, 403),
        ({"Host": "other.test", "Origin": "http://other.test"}, 403),
        ({"Host": "localhost.other.test"}, 403),
        ({"Host": "other.test@localhost"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(server, headers, status):
    assert server.post("/api/polish", json={"text": ""}, headers=headers).status_code == status
    assert server.get("/", headers=headers).status_code == status


def test_openapi_describes_the_edits(server, essay):
    described = server.get("/openapi.json").json()
    edit = post(server, "polish", text=essay, amount="rich").json()["edits"][0]
    assert list(described["components"]["schemas"]["Edit"]["properties"]) == list(edit)
    assert {"200", "413", "422"} == set(described["paths"]["/api/polish"]["post"]["responses"])


def test_flags_reach_the_polisher_and_nothing_is_stored(essay, tmp_path):
    flags = ["--engine", "retrieve", "--seed", 7, "--amount", "rich"]
    with serving(*flags, cwd=tmp_path, env={**os.environ, "TMPDIR": str(tmp_path)}) as server:
        assert server.base_url.host == "127.0.0.1"
        expected = json.loads(run("--json", *flags, stdin=essay).out)
        assert post(server, "polish", text=essay).json() == expected
        assert server.get("/api/settings").json()["amount"] == "rich"
        post(server, "download", **upload("a.txt", essay.encode() * 4000), edits=[])
        if os.name == "posix":
            server.process.send_signal(signal.SIGINT)
            assert server.process.wait() == 130
    assert server.log == ""
    assert not list(tmp_path.iterdir())


def test_a_busy_port_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert_refused(run("serve", "--port", port), port, "in use", "--port")


def test_a_bad_model_is_refused_before_serving(tmp_path):
    assert_refused(run("serve", "--port", 0, "--model", tmp_path), str(tmp_path))


def test_a_missing_extra_names_its_install_command(tmp_path):
    (tmp_path / "uvicorn.py").write_text("raise ModuleNotFoundError")
    assert_refused(run("serve", "--port", 0, cwd=tmp_path), "[web]", "pip install")
