"""Models named by hub id, from a mirror on loopback."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import assert_refused, run
from ltp_kit import SENTENCES, ltp_folder
from paper_kit import pretrained, training_document

COMMIT = "0" * 40


class Mirror(BaseHTTPRequestHandler):
    """As much of the hub's protocol as a download needs."""

    def do_HEAD(self):
        path = self.path.partition("?")[0]
        folder = next((f for name, f in self.server.models.items() if f"/{name}" in path), None)
        files = sorted(folder.iterdir()) if folder else []
        if not folder:
            body = b"{}"
        elif "/tree/" in path:
            listed = [{"path": f.name, "size": f.stat().st_size, "oid": COMMIT} for f in files]
            body = json.dumps([{"type": "file", **each} for each in listed]).encode()
        elif path.startswith("/api/"):
            siblings = [{"rfilename": each.name} for each in files]
            body = json.dumps({"id": "a/b", "sha": COMMIT, "siblings": siblings}).encode()
        else:
            body = (folder / path.rpartition("/")[2]).read_bytes()
        self.send_response(200 if folder else 403)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.models = {}
        server.environment = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "cache"),
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
            "no_proxy": "127.0.0.1",
        }
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_the_papers_commands_fetch_their_models_and_then_work_offline(mirror, tmp_path):
    mirror.models = {"LTP/small": ltp_folder(), "thu-coai/LongLM-large": pretrained()}
    settings = {"cwd": tmp_path, "env": mirror.environment}
    corpus = training_document("".join(SENTENCES))
    done = run("dataset", "--parser", "ltp", "-o", "data", stdin=corpus, **settings)
    assert done.returncode == 0, done.err
    done = run("train", "data", "--base", "thu-coai/LongLM-large", "-o", "out", **settings)
    assert (done.returncode, done.out) == (0, ""), done.err
    assert json.loads((tmp_path / "out/longlm.json").read_bytes())["parser"] == "ltp:LTP/small"
    mirror.environment["HF_HUB_OFFLINE"] = "1"
    done = run("--model", "out", "--json", stdin=SENTENCES[5], **settings)
    assert (done.returncode, done.err) == (0, "")
    assert json.loads(done.out)["text"].endswith("了。")


@pytest.mark.parametrize("offline", ["0", "1"])
def test_a_hub_that_refuses_or_is_out_of_reach_is_named(mirror, offline):
    environment = mirror.environment | {"HF_HUB_OFFLINE": offline}
    done = run("--model", "someone/model", stdin="花开了。", env=environment)
    assert_refused(done, "someone/model", "HF_ENDPOINT", "local folder")
