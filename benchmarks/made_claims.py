"""Claims whose label follows from how they were made, so that no person's is needed."""

import random

from citeaudit.datasets.fetch import fetch
from citeaudit.datasets.rows import read_json_rows
from citeaudit.datasets.statutes import read_statutes
from citeaudit.records import Document
from citeaudit.scoring.answers.citations import pair_for
from citeaudit.sentences import sentence_starts, split_sentences

from benchmarks.labelled_claims import Claim

_WORDS = 2000


def _claim(name: str, question: str, text: str, passage: str, label: bool) -> Claim:
    return Claim(name, question, [pair_for(text, [Document(text=passage)])], label, kept_aside=True)


def verbatim(size: int) -> list[Claim]:
    """Sentences of XQuAD, each in 2,000 words of its paragraphs. Their places run from the start to the end."""
    articles = [row.fields for row in read_json_rows(fetch("xquad.en.json"))]
    paragraphs, claims = [part["context"] for article in articles for part in article["paragraphs"]], []
    for number in range(size):
        random.Random(number).shuffle(paragraphs)
        passage = " ".join(" ".join(paragraphs[:40]).split()[:_WORDS])
        whole = split_sentences(passage)[:-1]
        claims.append(_claim(str(number), str(number), whole[number * len(whole) // size], passage, True))
    return claims


def turkish(size: int) -> list[Claim]:
    """The first sentence of an answer on a Turkish statute, with its own article and with a neighbouring question's."""
    asked, claims = read_statutes(fetch("qa_benchmark_gold.csv"), "utf-8").questions, []
    for place in random.Random(0).sample(range(len(asked)), size // 2):
        question, [own] = asked[place], asked[place].gold
        later = (other.gold[0] for other in asked[place:] + asked[:place])
        other = next(passage for passage in later if passage.group != own.group and passage.text != own.text)
        answer = question.answer or ""
        first = answer[: [*sentence_starts(answer, "tr"), len(answer)][1]].strip()
        for passage, label in ((own, True), (other, False)):
            claims.append(_claim(f"{question.id}-{label:d}", question.id, first, passage.text, label))
    return claims
