"""Sentences against the tables that they are about. Every paper here is model-written."""

import pytest
from papers import grid, markdown

SCORES = markdown(
    grid(
        "Model|Params|NewsQA|TriviaQA|Avg.;BERT [3]|110M|71.2|64.0|67.6;BERT-large|340M|74.5|69.9|72.2;"
        "Human|-|91.0|88.0|89.5;Kestrel (ours)|120M|78.3|68.1|73.2"
    ),
    "Table 1: Accuracy on two benchmarks.",
)
BACKENDS = markdown(
    grid(
        "Model|Turns|Outlines|XGrammar|LM Format Enforcer;Qwen|0|0.65|0.61|0.49;|1|0.32|0.41|0.73;|2|0.18|0.12|0.30;"
        "Llama|0|3.20|3.08|3.06;|1|0.24|0.53|0.33;|2|0.48|0.31|0.06"
    ),
    "Table III: False positive rates (%).",
)


@pytest.fixture
def verdicts(findings):
    return lambda text: sorted(row["verdict"] for row in findings(text) if row["claim"].startswith("prose"))


@pytest.mark.parametrize(
    ("sentence", "right", "wrong"),
    [
        ("Kestrel reaches {} on NewsQA.", "78.3", "80.3"),
        ("On TriviaQA, our model achieves an accuracy of {}%.", "68.1", "70.4"),
        ("We present Kestrel, which obtains {}% accuracy on NewsQA.", "78", "81"),
        ("As Table 1 shows, BERT scores {} on average.", "67.6", "66.6"),
        ("Kestrel outperforms BERT by {} points on NewsQA.", "7.1", "9.1"),
        ("Kestrel outperforms BERT on NewsQA by {}%.", "10.0", "14.0"),
        ("Kestrel improves over the strongest baseline by {} points on NewsQA.", "3.8", "7.1"),
        ("We achieve {}% accuracy on NewsQA.", "78.3", "79.3"),
        ("The accuracy of BERT on TriviaQA is {}%.", "64.0", "66.0"),
        ("{} by 7.1 points on NewsQA.", "Kestrel beats BERT", "BERT beats Kestrel"),
        ("On NewsQA, Kestrel yields a gain of {} points over BERT-large.", "3.8", "2.8"),
        ("Kestrel is {} points better than BERT on TriviaQA.", "4.1", "5.1"),
        ("Kestrel outperforms all baselines on {}.", "NewsQA", "TriviaQA"),
        ("Kestrel outperforms all baselines on {}.", "average", "both benchmarks"),
        ("Kestrel consistently outperforms {}.", "BERT", "BERT-large"),
        ("{} achieves the highest accuracy on TriviaQA (Table 1).", "BERT-large", "Our method"),
    ],
)
def test_a_sentence_is_held_to_the_cells_that_it_names(sentence, right, wrong, verdicts):
    assert verdicts(f"{sentence.format(right)}\n\n{SCORES}") == ["supported"]
    assert verdicts(f"{sentence.format(wrong)}\n\n{SCORES}") == ["contradicted"]


def test_each_claim_of_an_abstract_is_checked(verdicts):
    abstract = (
        "We propose Kestrel, a small reader. Kestrel reaches 84.2% accuracy on NewsQA, outperforming all baselines on "
        "every benchmark and improving over BERT by 5.1 points on TriviaQA. It is fast."
    )
    assert verdicts(f"{abstract}\n\n{SCORES}") == ["contradicted"] * 3
    two_values = "Kestrel scores 78.3 on NewsQA and 69.3 on TriviaQA."
    assert verdicts(f"{two_values}\n\n{SCORES}") == ["contradicted", "supported"]


@pytest.mark.parametrize(
    "sentence",
    [
        "Without pretraining, Kestrel reaches 70.3 on NewsQA.",
        "Kestrel reaches 80.3 on NewsQA with more data.",
        "Kestrel reaches 80.3 on the hard subset of NewsQA.",
        "An ensemble of Kestrel reaches 80.3 on NewsQA.",
        "Distilled Kestrel reaches 75.3 on NewsQA.",
        "Kestrel-XL reaches 80.3 on NewsQA.",
        "Kestrel + BERT reaches 80.3 on NewsQA.",
        "Kestrel reaches an F1 of 85.0 on NewsQA.",
        "Kestrel reaches 80.3 on NewsQA (Table 4).",
        "Kestrel has 12 layers on NewsQA.",
        "Kestrel outperforms BERT by up to 9.0 points on NewsQA.",
        "Kestrel outperforms all baselines on every benchmark, except on TriviaQA.",
        "Kestrel outperforms all baselines of its size on TriviaQA.",
        "Kestrel outperforms all baselines on most benchmarks.",
        "Kestrel outperforms all baselines.",
        "We ask whether Kestrel outperforms BERT-large on TriviaQA.",
        "When it is fine-tuned, Kestrel is the best on TriviaQA.",
        "Our score rises from 71.3 to 74.6 on the test set.",
        "Gains range from 1.2% to 4.5%, an average improvement of 2.6%.",
        "Pruning cuts FLOPs by 50%, from 76.1 to 75.8 top-1 accuracy.",
        "Kestrel improves TriviaQA from 71.2 to 78.3.",
        "BERT-large is the best baseline on NewsQA.",
        "Kestrel outperforms all baselines on all benchmarks but TriviaQA.",
        "In this setting, Kestrel achieves 69.5 on NewsQA.",
        "Others found that BERT achieves 73.7 on NewsQA.",
        "Does it hold that BERT outperforms Kestrel on NewsQA?",
        "BERT shows the largest margin on NewsQA.",
    ],
)
def test_a_sentence_that_may_be_about_something_else_gets_no_verdict(sentence, verdicts):
    assert verdicts(f"{sentence}\n\n{SCORES}") == []


def test_a_sentence_that_fits_two_tables_is_accused_only_if_it_names_one(verdicts):
    both = SCORES + SCORES.replace("Table 1", "Table 2").replace("78.3", "79.9")
    assert verdicts(f"Kestrel reaches 75.0 on NewsQA.\n\n{both}") == []
    assert verdicts(f"Kestrel reaches 79.9 on NewsQA.\n\n{both}") == ["supported"]
    assert verdicts(f"In Table 1, Kestrel reaches 79.9 on NewsQA.\n\n{both}") == ["contradicted"]


@pytest.mark.parametrize(
    ("sentence", "verdict"),
    [
        ("LMFE has the lowest false positive rate at one turn.", "contradicted"),
        ("In the 1-turn setting, LMFE consistently achieved the lowest false positive rates.", "contradicted"),
        ("With zero turns, LMFE is the lowest for both models.", "supported"),
        ("For Llama, LMFE is lowest at two turns.", "supported"),
        ("For Qwen, LMFE is lowest at two turns (Table III).", "contradicted"),
    ],
)
def test_the_guided_decoding_papers_fault_needs_no_ledger(sentence, verdict, verdicts):
    assert verdicts(f"{sentence}\n\n{BACKENDS}") == [verdict]


def test_a_name_that_only_looks_like_a_metric_or_a_size_misleads_no_verdict(verdicts, accused):
    rows = grid("M|A|B|C|Error reduction;Marten|1.0|1.1|**9.2**|3.0;Pike|**2.0**|**2.1**|2.2|**8.0**")
    assert not accused(table := markdown(rows)) and verdicts(f"Pike is the best on error reduction.\n\n{table}") == []
    table = SCORES.replace("BERT-large", "Marten")
    assert verdicts(f"Kestrel outperforms all baselines on TriviaQA.\n\n{table}") == ["contradicted"]


def test_latex_references_lead_to_their_table(findings):
    def table(label, value):
        return rf"\begin{{table}}\caption{{Accuracy.}}\label{{{label}}}\begin{{tabular}}{{lc}}M & Arbel\\ Pike & {value}\\ Wren & 50.0\end{{tabular}}\end{{table}}"

    text = table("a", "61.2") + table("b", "63.4") + "\n\n" + r"Pike reaches 61.2 on Arbel (Table~\ref{b})."
    [found] = findings(text, "paper.tex")
    assert found["verdict"] == "contradicted" and "Table 2" in found["reason"]
