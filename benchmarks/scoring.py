"""`citeaudit score` on real answers, against a loop that gives the same model one whole pair at a time."""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from citeaudit.datasets.fetch import fetch
from citeaudit.datasets.rows import read_json_rows
from citeaudit.records import Document, Gold, Verdict
from citeaudit.scoring.answers.metrics import AlceScorer
from citeaudit.scoring.answers.statements import without_marks
from citeaudit.scoring.judges import ENGLISH_JUDGE, model_of
from citeaudit.scoring.judges.pairs import Pair

from benchmarks.labelled_claims import expertqa_passages
from benchmarks.measure import CITEAUDIT, CORES, ROOT, alone, command

_STATEMENTS = 60


def real_answers(statements: int) -> list[dict]:
    """ExpertQA's first cited sentences that have their passages, each as an answer."""
    rows = []
    for row in (row.fields for row in read_json_rows(fetch("rand_val.jsonl"))):
        for claim in (claim for answer in row["answers"].values() for claim in answer["claims"]):
            if passages := expertqa_passages(claim)[:3]:
                marks = "".join(f"[{number + 1}]" for number in range(len(passages)))
                text = " ".join(without_marks(claim["claim_string"]).split()).rstrip(".")
                rows.append({"output": f"{text} {marks}.", "docs": [{"text": passage} for passage in passages]})
    return rows[:statements]


def plain_loop(rows: list[dict]) -> float:
    """Its seconds, without loading the model."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(CORES)
    tokenizer = AutoTokenizer.from_pretrained(model_of(ENGLISH_JUDGE))
    model = AutoModelForSequenceClassification.from_pretrained(model_of(ENGLISH_JUDGE), dtype=torch.float32)

    @torch.inference_mode()
    def one_at_a_time(pairs: Sequence[Pair]) -> list[Verdict]:
        inputs = (tokenizer(p.premise, p.claim, truncation=True, max_length=512, return_tensors="pt") for p in pairs)
        labels = [model.config.id2label[int(model(**one).logits.argmax())] for one in inputs]
        return [Verdict(supported=label == "entailment", probability=0) for label in labels]

    started = perf_counter()
    for row in rows:
        AlceScorer(one_at_a_time).score("", row["output"], [Document(**doc) for doc in row["docs"]], Gold())
    return perf_counter() - started


def main(scale: float) -> None:
    rows = real_answers(round(_STATEMENTS * scale))
    # First, so that it is the one to download the model.
    loop = alone(plain_loop, rows)
    with TemporaryDirectory() as scratch:
        (path := Path(scratch, "answers.json")).write_text(json.dumps(rows))
        score = [*CITEAUDIT, "score", path]
        (first, memory), (second, _) = command([*score, "--afresh"], ROOT), command(score, ROOT)
    print(f"`score`, {len(rows)} statements: {first:.0f} s with its start, in {memory:.1f} GB")
    print(f"  a plain loop, without its start: {loop:.0f} s, or {loop / first:.1f} times that; the target is 2")
    print(f"  a second run: {second:.1f} s, {first / second:.0f} times as fast; the target is 10", flush=True)
