"""The default judges: what they read, which of them reads it, and what the manual says of their accuracy."""

import pytest
from citeaudit.records import Verdict
from citeaudit.scoring import setup
from citeaudit.scoring.judges import ENGLISH_JUDGE, MULTILINGUAL_JUDGE
from citeaudit.scoring.judges.accuracy import balanced_accuracy, measured, stored_verdicts
from citeaudit.scoring.judges.evidence import evidence_for, on_evidence
from citeaudit.scoring.judges.languages import judge_for
from citeaudit.scoring.judges.loading import overlap
from citeaudit.scoring.judges.pairs import Pair
from common import ROOT, write_lines
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import balanced_accuracy_score

FILLER = "Sheep graze on northern slopes. "
TURKISH = "Kütüphane 1911 yılında açıldı."


@given(st.integers(0, 400), st.integers(0, 400))
def test_two_distant_sentences_are_read_together_with_nothing_between(before, between):
    first, second = "The lighthouse burns walnut oil.", "Its keeper is Mara."
    premise = f"{FILLER * before}{first} {FILLER * between}{second} {FILLER}"
    assert evidence_for(Pair(premise, "Mara is keeper of a lighthouse that burns oil.")) == f"{first} {second}"


def test_a_copied_claim_is_read_whole_with_the_rest_of_its_sentence():
    claim = "Dr. A. B. Ost met Mr. C. Vel in St. Ive"
    sentence = f"It is a myth that {claim} in winter."
    assert evidence_for(Pair(f"{FILLER}{sentence} {FILLER}", claim)) == sentence


@pytest.mark.parametrize(("claim", "reads_all"), [("Koyunlar otlar.", True), ("Sheep graze on roofs.", False)])
def test_all_of_a_premise_is_read_only_where_words_cannot_find_the_evidence(claim, reads_all):
    premise = f"{FILLER}Goats do not."

    def needs_all(pairs):
        return [Verdict(supported=pair.premise == premise, probability=0, tokens=1) for pair in pairs]

    [verdict] = on_evidence(needs_all)([Pair(premise, claim)])
    assert (verdict.supported, verdict.tokens) == (reads_all, 1 + reads_all)


@pytest.mark.parametrize(
    ("premise", "claim", "language", "judge"),
    [
        (FILLER, "Erdoğan and Işık keep sheep.", None, ENGLISH_JUDGE),
        (TURKISH, "It opened in 1911.", None, MULTILINGUAL_JUDGE),
        (FILLER * 50, TURKISH, None, MULTILINGUAL_JUDGE),
        (FILLER * 50, "Овцы пасутся.", None, MULTILINGUAL_JUDGE),
        ("Schafe grasen.", "Schafe grasen.", "de", MULTILINGUAL_JUDGE),
    ],
)
def test_a_pair_goes_to_a_judge_that_can_read_it(premise, claim, language, judge):
    assert judge_for(Pair(premise, claim), language) == judge


def test_a_mixed_file_keeps_each_verdict_with_its_statement_and_names_both_judges(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(setup, "local_judge", lambda *given: overlap)
    texts = [(TURKISH, TURKISH), ("Goats climb trees.", FILLER), ("Köprü yıkıldı 2020.", TURKISH), (FILLER, FILLER)]
    rows = [{"output": f"{claim.rstrip('. ')} [1].", "docs": [passage]} for claim, passage in texts]
    found = cli("score", write_lines(tmp_path / "a.jsonl", rows), "--json")
    assert [one["statements"][0]["supported"] for one in found["questions"]] == [True, False, False, True]
    assert found["judge"]["name"] == f"{MULTILINGUAL_JUDGE} and {ENGLISH_JUDGE}"


def test_balanced_accuracy_is_scikit_learns():
    rows = [row for row in stored_verdicts() if (row["judge"], row["set"]) == (ENGLISH_JUDGE, "ExpertQA")][30:]
    expected = balanced_accuracy_score(*([row[name] for row in rows] for name in ("label", "supported")))
    found = balanced_accuracy(rows)
    assert found.low < found.value == pytest.approx(expected) and expected < found.high


def test_the_manual_gives_every_measured_figure():
    manual, rows = (ROOT / "docs/judges.md").read_text(), stored_verdicts()
    for judge in {row["judge"] for row in rows}:
        for found in measured(judge).values():
            assert f"| {found} | {found.accepted:.0%} | {found.rejected:.0%} |" in manual
    copied = [row["supported"] for row in rows if row["set"] == "verbatim"]
    assert f"accepts {copied.count('1')} of {len(copied)}" in manual
