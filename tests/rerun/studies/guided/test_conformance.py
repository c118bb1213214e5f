"""Right replies through each backend, with no model."""

import base64
from pathlib import Path

import pytest
from citeaudit.engines.backends.published_vocabularies import PUBLISHED, read_vocabulary
from common import MODEL
from projects import change, make_missing, publish, rows_of


def test_a_file_of_ranks_merges_as_its_ranks_and_its_makers_digits_say(tmp_path):
    tokens = [*(bytes([byte]) for byte in range(256)), b"ab", b"12", b"123", "ş".encode()]
    lines = (b"%b %d\n" % (base64.b64encode(token), rank) for rank, token in enumerate(tokens))
    (path := tmp_path / "ranks").write_bytes(b"".join(lines))
    qwen, llama = (read_vocabulary(path, PUBLISHED[name]) for name in ("Qwen", "Llama-3"))
    assert (qwen.encode("abş123"), llama.encode("abş123")) == ([256, 259, *b"123"], [256, 259, 258])
    assert qwen.decode(qwen.encode("İş 12")) == "İş 12" and qwen.end_tokens == (260,)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "tokens"), [("Qwen", [9707, 1879]), ("Llama-3", [9906, 1917])])
def test_the_published_vocabularies_give_their_known_tokens(name, tokens, mirror):
    assert read_vocabulary(mirror / PUBLISHED[name].source, PUBLISHED[name]).encode("Hello world") == tokens


@pytest.mark.model
def test_each_backend_gets_its_share_its_cause_and_its_control(stored):
    asked = {"tokenizers": [MODEL], "languages": {"English": "sample"}, "questions": 1}
    change(pin_automatically=True, guided={"runs": [], "conformance": asked}, search={"runs": []})
    publish(make_missing())
    rows = {row["backend"]: row for row in rows_of("conformance")}
    assert list(rows["lmfe"])[:7] == ["tokenizer", "backend", "language", "value", "low", "high", "n"]
    assert [float(rows[name]["value"]) for name in ("outlines", "xgrammar", "lmfe", "llguidance")] == [1, 1, 0, 1]
    assert rows["lmfe"]["commonest_cause"] and {float(row["invalid"]) for row in rows.values()} == {0}
    assert "What each backend lets through" in Path("results/stored/report.html").read_text()
