"""How often a judge agrees with people, on claims that played no part in choosing it.

It writes a row for each verdict to data/judge_verdicts.csv. Verdicts are cached, so it can be stopped and run again.
"""

import csv
from collections.abc import Iterator

from citeaudit.scoring.judges import ENGLISH_JUDGE, MULTILINGUAL_JUDGE
from citeaudit.scoring.judges.accuracy import VERDICTS, measured
from citeaudit.scoring.options import ScoringOptions
from citeaudit.scoring.setup import ScoringSetup

from benchmarks.labelled_claims import SIZES, Claim, draw
from benchmarks.made_claims import turkish, verbatim
from benchmarks.measure import ROOT

EARLIER_JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


def trials() -> Iterator[tuple[str, str, list[Claim]]]:
    for judge in (ENGLISH_JUDGE, EARLIER_JUDGE):
        yield from ((judge, name, draw(name, size, kept_aside=True)) for name, size in SIZES.items())
    yield ENGLISH_JUDGE, "verbatim", verbatim(100)
    yield from ((judge, "Turkish", turkish(80)) for judge in (MULTILINGUAL_JUDGE, EARLIER_JUDGE))


def rows_of(judge: str, name: str, claims: list[Claim]) -> Iterator[list[object]]:
    asked = ScoringSetup(ScoringOptions(judge=judge)).asked
    asked([pair for claim in claims for pair in claim.pairs])
    questions = list(dict.fromkeys(claim.question for claim in claims))
    for claim in claims:
        supported = any(verdict.supported for verdict in asked(claim.pairs))
        yield [judge, name, claim.id, questions.index(claim.question), int(claim.label), int(supported)]


def main(scale: float) -> None:
    rows = [row for trial in trials() for row in rows_of(*trial)]
    with (ROOT / VERDICTS).open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows([["judge", "set", "claim", "question", "label", "supported"], *rows])
    for judge in dict.fromkeys(row[0] for row in rows):
        print(judge, *(f"  {name}: {found}" for name, found in measured(str(judge)).items()), sep="\n")
    copied = [row[-1] for row in rows if row[1] == "verbatim"]
    print(f"Verbatim sentences: {copied.count(1)} of {len(copied)} are accepted; the target is 98%")
