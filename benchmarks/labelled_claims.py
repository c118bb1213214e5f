"""Claims that people labelled, from three public sets. Each set has a part to choose a judge on, and one kept aside."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from citeaudit.datasets.fetch import fetch
from citeaudit.datasets.rows import read_json_rows
from citeaudit.datasets.wice import read_wice
from citeaudit.files import seed_from
from citeaudit.records import Document
from citeaudit.scoring.answers.citations import pair_for
from citeaudit.scoring.answers.statements import without_marks
from citeaudit.scoring.judges.pairs import Pair

# The published study has judged these, in the same order, so none of them counts as kept aside.
_WICE_SEEN = 120


@dataclass(frozen=True)
class Claim:
    """It is supported if any of its `pairs` is."""

    id: str
    question: str
    pairs: list[Pair]
    label: bool
    kept_aside: bool


def _claim(name: str, question: str, text: str, passages: list[str], label: bool) -> Claim:
    """Two sets share questions, so a question's text decides the side of all its claims."""
    pair = pair_for(without_marks(text).strip(), [Document(text=passage) for passage in passages])
    return Claim(name, question, [pair], label, kept_aside=seed_from(question.strip(), "side") % 3 > 0)


def _attribution_bench() -> Iterator[Claim]:
    for row in (row.fields for row in read_json_rows(fetch("dev_all_subset_balanced.jsonl"))):
        label = row["attribution_label"] == "attributable"
        yield _claim(row["id"], row["question"], row["claim"], row["references"], label)


def expertqa_passages(claim: dict) -> list[str]:
    """A piece of evidence is an address, and for some systems a passage below it."""
    return [text for piece in claim["evidence"] if (text := piece.partition("\n\n")[2].strip())]


def _expertqa() -> Iterator[Claim]:
    for number, row in enumerate(row.fields for row in read_json_rows(fetch("rand_val.jsonl"))):
        for system, answer in row["answers"].items():
            for place, claim in enumerate(answer["claims"]):
                passages = expertqa_passages(claim)
                if passages and claim["support"] in ("Complete", "Incomplete", "Partial"):
                    name, label = f"{number}-{system}-{place}", claim["support"] == "Complete"
                    yield _claim(name, row["question"], claim["claim_string"], passages, label)


def _wice() -> Iterator[Claim]:
    claims = sorted(read_wice(fetch("wice_claim_test.jsonl")), key=lambda claim: seed_from(0, claim.id, "order"))
    for place, claim in enumerate(claims):
        pairs = [pair_for(claim.text, [Document(text=chunk)]) for chunk in claim.chunks]
        yield Claim(claim.id, claim.id, pairs, claim.supported, kept_aside=place >= _WICE_SEEN)


SETS: dict[str, Callable[[], Iterator[Claim]]] = {
    "AttributionBench": _attribution_bench,
    "WiCE": _wice,
    "ExpertQA": _expertqa,
}
# As many of the claims kept aside as two cores can judge in half an hour.
SIZES = {"AttributionBench": 400, "WiCE": 80, "ExpertQA": 160}


def draw(name: str, size: int, kept_aside: bool) -> list[Claim]:
    """A seeded draw with as many supported claims as others, which is the cheapest way to a balanced accuracy."""
    side = [claim for claim in SETS[name]() if claim.kept_aside == kept_aside]
    side.sort(key=lambda claim: seed_from(claim.id, "draw"))
    return [claim for label in (True, False) for claim in [one for one in side if one.label == label][: size // 2]]
