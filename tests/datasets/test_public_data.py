import hashlib
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from citeaudit.datasets.alce import read_alce
from citeaudit.datasets.collection import read_collection
from citeaudit.datasets.fetch import fetch
from citeaudit.datasets.settings import Reading
from citeaudit.datasets.wice import read_wice
from citeaudit.errors import InputError
from citeaudit.rerun.studies.guided.design.trials import prepare
from projects import plain_conversation


@pytest.fixture(params=["server", "mirror"])
def origin(request, tmp_path, monkeypatch):
    """The file that `fetch("a.json")` takes, from a server on loopback or from a mirror."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CITEAUDIT_MIRROR", raising=False)
    for folder in ("data", "server", "mirror"):
        Path(folder).mkdir()
    if request.param == "mirror":
        monkeypatch.setenv("CITEAUDIT_MIRROR", "mirror")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory="server")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url, checksum = f"http://127.0.0.1:{server.server_port}/a.json", hashlib.sha256(b"whole").hexdigest()
        Path("data/sources.yaml").write_text(f"a.json:\n  url: {url}\n  sha256: {checksum}\n")
        yield Path(request.param, "a.json")
        server.shutdown()


def test_only_a_whole_download_is_kept(origin):
    with pytest.raises(InputError, match="cannot get"):
        fetch("a.json")
    origin.write_text("who")
    with pytest.raises(InputError, match="cut or changed"):
        fetch("a.json")
    assert not list(Path("data/downloads").iterdir())
    origin.write_text("whole")
    fetch("a.json").write_text("changed later")
    assert fetch("a.json").read_text() == "whole"


def test_the_statutes_give_nothing_away(mirror):
    collection = read_collection(Reading(layout="statutes"), mirror / "qa_benchmark_gold.csv")
    assert len(collection.questions) == 200
    assert not any(passage.text.lower().startswith("madde ") for passage in collection.corpus)
    for question in prepare(collection, plain_conversation(), 0, None).tests:
        assert [passage.group for passage in question.context].count(question.gold[0].group) <= 1 or not question.gold[
            0
        ].group


def test_xquad_is_asked_one_question_a_paragraph(mirror):
    collection = read_collection(Reading(layout="squad"), mirror / "xquad.tr.json")
    tests = prepare(collection, plain_conversation(), 0, None).tests
    assert (len(collection.questions), len(collection.corpus)) == (1190, 240)
    assert len({question.gold for question in tests}) == len(tests) >= 234


def test_the_alce_cuts_and_wice(mirror):
    for name, field in (("asqa", "short_answers"), ("qampari", "answers"), ("eli5", "claims")):
        items = read_alce(mirror / f"{name}_first_100_examples.json")
        assert len(items) == 100 and all(len(item.docs) == 5 and getattr(item.gold, field) for item in items)
    assert len(read_wice(mirror / "wice_claim_test.jsonl")) == 358


def test_a_member_of_an_archive_is_pinned_by_its_first_download(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CITEAUDIT_MIRROR", str(tmp_path))
    name = Path("inside/asqa_eval_gtr_top100.json")
    name.parent.mkdir()
    name.write_text("whole")
    shutil.make_archive("ALCE-data", "tar", base_dir="inside")
    with pytest.raises(InputError, match="cut or changed"):
        fetch(name.name, hashlib.sha256(b"other").hexdigest())
    assert fetch(name.name).read_text() == "whole"
    with pytest.raises(InputError, match="holds no eli5"):
        fetch("eli5_eval_bm25_top100.json")
