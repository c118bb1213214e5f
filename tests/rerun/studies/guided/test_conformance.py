"""Right replies through each backend, with no model."""

import base64
from pathlib import Path

import pytest
from citeaudit.engines.backends.published_vocabularies import PUBLISHED, read_vocabulary
from citeaudit.rerun.cells.cell import Labels
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.settings import Statistics
from citeaudit.rerun.studies.guided.analysis.conformance import rerun_claims
from citeaudit.stats.samples import RATE, collect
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
    asked = {"tokenizers": [MODEL], "languages": {"English": "sample"}, "questions": 1, "optional_field": True}
    change(pin_automatically=True, guided={"runs": [], "conformance": asked}, search={"runs": []})
    publish(make_missing())
    rows = {row["backend"]: row for row in rows_of("conformance")}
    assert list(rows["lmfe"])[:7] == ["tokenizer", "backend", "language", "value", "low", "high", "n"]
    assert [float(rows[name]["value"]) for name in ("outlines", "xgrammar", "lmfe", "llguidance")] == [1, 1, 0, 1]
    assert rows["lmfe"]["commonest_cause"] and {float(row["invalid"]) for row in rows.values()} == {0}
    assert {float(row["optional_field"]) for row in rows.values()} == {1}
    assert "What each backend lets through" in Path("results/stored/report.html").read_text()


@pytest.mark.parametrize(
    ("questions", "refused", "invalid", "verdicts"),
    [(200, 0, 0, ["contradicted"]), (40, 0, 0, ["inconclusive"]), (200, 30, 0, ["supported"]), (200, 0, 1, [])],
)
def test_the_verdict_on_outlines_and_turkish_follows_what_it_accepts(questions, refused, invalid, verdicts):
    def cell(language, refused):
        scores = {str(n): {"accepted": n >= refused, "accepted_invalid": invalid} for n in range(questions)}
        views = {"outlines": collect([scores], {"accepted": RATE, "accepted_invalid": RATE})}
        return Scored("guided", "conformance", Labels(language, "Qwen"), views, {"language": language})

    rows = rerun_claims([cell("English", 0), cell("Turkish", refused)], Statistics(margins={"valid": 0.05}))
    assert [row["verdict"] for row in rows] == verdicts
