import hashlib
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from helpers.core.errors import InputError
from helpers.datasets import MissingCorpus, corpus_files, corpus_hash, files, on_disk

CONTENTS = {"data/a.csv": b"first", "数据/b c#1.csv": b"second"}
SOURCES = [files.PinnedFile("me/toy", "abc", path, hashlib.sha256(body).hexdigest()) for path, body in CONTENTS.items()]


def lay_out(folder, contents=CONTENTS):
    for path, body in contents.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(body)


@pytest.fixture
def origin(tmp_path, monkeypatch):
    """A local server in GitHub's place that holds the data set "toy", with an empty cache and no mirror."""
    requests, faults = [], []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            pass

        def do_GET(self):
            requests.append(self.path)
            if not faults:
                return super().do_GET()
            if (fault := faults.pop(0)) != "no answer":
                status, headers = fault
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()

    folder = tmp_path / "served" / "me/toy/abc"
    lay_out(folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "served")) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(files, "ORIGIN", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(files, "_listing", lambda: {"toy": SOURCES})
        monkeypatch.setattr(files, "FIRST_PAUSE", 0.001)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("EVENTBOOK_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("EVENTBOOK_MIRROR", raising=False)
        yield SimpleNamespace(folder=folder, requests=requests, faults=faults, server=server)
        server.shutdown()


def contents():
    return [file.read_bytes() for file in corpus_files("toy")]


def test_downloads_once(origin):
    assert not on_disk("toy")
    assert origin.requests == []
    assert contents() == contents() == list(CONTENTS.values())
    assert len(origin.requests) == 2
    assert on_disk("toy")


def test_downloads_only_what_is_asked_for(origin):
    assert [file.name for file in corpus_files("toy", containing="a.csv")] == ["a.csv"]
    assert origin.requests == ["/me/toy/abc/data/a.csv"]
    assert not on_disk("toy")


def test_a_corrupt_download_is_refused_and_not_kept(origin, tmp_path):
    (origin.folder / "data/a.csv").write_bytes(b"firs")
    with pytest.raises(MissingCorpus, match=r"corpus toy .*a\.csv fails its SHA-256"):
        corpus_files("toy")
    assert list((tmp_path / "cache/me/toy/data").iterdir()) == []


def test_a_file_that_is_gone(origin):
    (origin.folder / "data/a.csv").unlink()
    with pytest.raises(MissingCorpus, match=r"^the corpus toy is missing: .*a\.csv.*EVENTBOOK_MIRROR$"):
        corpus_files("toy")
    assert origin.requests.count("/me/toy/abc/data/a.csv") == 1


@pytest.mark.parametrize("fault", [(429, {}), (503, {}), "no answer", (200, {"Content-Length": "5"})], ids=str)
def test_a_rate_limit_or_a_dropped_connection_is_tried_again_but_not_for_ever(origin, fault):
    origin.faults += [fault] * (2 * files.ATTEMPTS - 1)
    with pytest.raises(MissingCorpus, match=r"could not save .*a\.csv"):
        corpus_files("toy", containing="a.csv")
    assert len(origin.requests) == files.ATTEMPTS
    assert corpus_files("toy", containing="a.csv")[0].read_bytes() == b"first"


def test_the_pause_that_a_server_asks_for_is_kept_up_to_a_limit(origin, monkeypatch):
    monkeypatch.setattr("time.sleep", (pauses := []).append)
    origin.faults += [(429, {"Retry-After": asked}) for asked in ("30", "99999", "soon")]
    corpus_files("toy", containing="a.csv")
    assert pauses == [30, files.LONGEST_PAUSE, 0.004]


def test_without_a_connection_nothing_is_tried_again(origin, monkeypatch):
    monkeypatch.setattr("time.sleep", (pauses := []).append)
    origin.server.shutdown()
    origin.server.server_close()
    with pytest.raises(MissingCorpus, match="to work offline"):
        corpus_files("toy")
    assert pauses == []


def test_a_server_that_never_answers(origin, monkeypatch):
    monkeypatch.setattr(files, "TIMEOUT", 0.1)
    origin.server.shutdown()
    with pytest.raises(MissingCorpus, match=r"corpus toy .*Timeout"):
        corpus_files("toy")


def test_a_damaged_cache_is_repaired(origin):
    corpus_files("toy")[0].write_bytes(b"damaged")
    assert contents() == list(CONTENTS.values())
    assert len(origin.requests) == 3


def test_mirrors_come_first(origin, tmp_path, monkeypatch):
    for mirror, path in zip("xy", CONTENTS, strict=True):
        lay_out(tmp_path / mirror / "me/toy", {path: CONTENTS[path]})
    monkeypatch.setenv("EVENTBOOK_MIRROR", os.pathsep.join(str(tmp_path / name) for name in ("absent", "x", "y")))
    assert on_disk("toy")
    assert contents() == list(CONTENTS.values())
    assert origin.requests == []


def test_a_mirror_is_checked_too(origin, tmp_path, monkeypatch):
    lay_out(tmp_path / "mirror/me/toy", {"data/a.csv": b"edited"})
    monkeypatch.setenv("EVENTBOOK_MIRROR", str(tmp_path / "mirror"))
    with pytest.raises(MissingCorpus, match=r"mirror.*a\.csv fails its SHA-256"):
        corpus_files("toy")


def test_the_hash_follows_the_pinned_files(origin, monkeypatch):
    before = corpus_hash("toy")
    monkeypatch.setattr(files, "_listing", lambda: {"toy": [SOURCES[0], SOURCES[1]._replace(sha256="0" * 64)]})
    assert corpus_hash("toy") != before


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(InputError, match=r"choose from crisislex, events2012, events2018, .*, worldcup"):
        on_disk("tweets")
