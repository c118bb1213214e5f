"""Each claim's published verdict, and beside it the reference run's and this run's."""

import csv
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from citeaudit.audit.run import Audit, Audited
from citeaudit.exhibits.numbers import interval, p_value
from citeaudit.exhibits.tables import Marked, Row, Table
from citeaudit.files import project_file, read_text
from citeaudit.rerun.compare.groups import file_safe
from citeaudit.rerun.report.page import Card, Ruling
from citeaudit.rerun.studies import STUDIES
from citeaudit.stats.intervals import IntervalMethod
from citeaudit.text import count, listed

COLUMNS = ["paper", "claim", "evidence", "verdict", "reason"]
PUBLISHED, COSTS = "published", "costs"
REFERENCE_RUN, THIS_RUN = "Reference run", "This run"
APART = (
    "A re-run on other models or data never confirms or refutes a paper's numbers. Its verdict says only whether "
    "the claim holds for what was run."
)
_RUN = ("study", "dataset", "model", "decoding", "family", "metric")


@dataclass(frozen=True)
class Rerun:
    """Rows of claims.csv and of comparisons.csv."""

    verdicts: list[Row]
    comparisons: list[Row]


def reference_run() -> Rerun:
    def rows(name: str) -> list[Row]:
        path = project_file(f"results/reference/tables/{name}.csv")
        return list(csv.DictReader(read_text(path).splitlines())) if path.exists() else []

    return Rerun([row for row in rows("claims") if row["evidence"] == "rerun"], rows("comparisons"))


def _paper_of(row: Row, audit: Audit) -> str | None:
    """The one that its family names, or its study's, or else the only one that has such a claim."""
    papers = {claim.paper for claim in audit.claims if claim.claim == row["claim"]}
    if row["paper"] or STUDIES[row["study"]].paper in papers:
        return row["paper"] or STUDIES[row["study"]].paper
    return papers.pop() if len(papers) == 1 else None


def _on_its_model(claim: Audited, row: Row) -> Row:
    if not claim.model or Path(claim.model).name.casefold() == Path(row["model"]).name.casefold():
        return row
    reason = f"This claim is about {claim.model}, which this run is not. For {row['model']}: {row['reason']}"
    return row | {"verdict": "untestable", "reason": reason}


def _reruns_of(claim: Audited, audit: Audit, reruns: list[Row]) -> list[Row]:
    untested = {"evidence": "rerun", "verdict": "untestable", "reason": "No comparison of this run bears on it."}
    own = [row for row in reruns if row["claim"] == claim.claim and _paper_of(row, audit) == claim.paper]
    return [_on_its_model(claim, row) for row in own] or ([{"claim": claim.claim} | untested] if reruns else [])


def _deciding(row: Row, rerun: Rerun) -> list[Table]:
    shown = []
    for one in (one for one in rerun.comparisons if all(one[key] == row.get(key) for key in _RUN)):
        is_rate = STUDIES[one["study"]].metrics[one["metric"]].is_rate
        ends = [float("nan" if one[key] == "" else one[key]) for key in ("difference", "low", "high")]
        gap = interval(ends[0], ends[1], ends[2], 1 if is_rate else 2, 100 if is_rate else 1, sign=True)
        shown.append(
            {"this": one["b"], "against": one["a"]}
            | {"difference" + ", points" * is_rate: gap + IntervalMethod(one["method"]).mark}
            | {"corrected p": p_value(float(one["p_holm"])), "verdict": one["verdict"]}
            | {"failed controls": one["withheld_by"].replace(" ", ", ")}
        )
    return [Table("comparisons", f"The comparisons of {row['metric']} that decided it.", [], shown)] if shown else []


def _ruling(row: Row, rerun: Rerun, on_page: bool) -> Ruling:
    anchor = None
    if on_page and (table := row.get("table")):
        anchor = COSTS if table == STUDIES[row["study"]].costs_table else f"{file_safe(row)}-{table}"
    controls = tuple(row.get("withheld_by", "").split() if row["verdict"] == "inconclusive" else ())
    return Ruling(row.get("run") or "not run", row["verdict"], row["reason"], anchor, controls, _deciding(row, rerun))


def cards(audit: Audit, rerun: Rerun, reference: Rerun | None) -> dict[str, list[Card]]:
    """With no `reference`, the re-run is the reference run."""
    by_paper: dict[str, list[Card]] = {}
    first_with = {claim.claim: claim.paper for claim in reversed(audit.claims)}
    for claim in audit.claims:
        reason = " ".join([claim.reason, *claim.notes, *([f"Assumed: {claim.assumed}"] if claim.assumed else [])])
        anchor = claim.exhibit and f"{PUBLISHED}-{claim.exhibit}"
        rows = audit.evidence.get((claim.paper, claim.claim), [])
        name = claim.claim if first_with[claim.claim] == claim.paper else f"{claim.claim}@{claim.paper}"
        caveats = () if claim.seen == "first-hand" else ("second-hand",)
        ours = [_ruling(row, rerun, True) for row in _reruns_of(claim, audit, rerun.verdicts)]
        reruns = {REFERENCE_RUN: ours}
        if reference:
            stored = [row for row in reference.verdicts if (row["paper"], row["claim"]) == (claim.paper, claim.claim)]
            reruns = {REFERENCE_RUN: [_ruling(row, reference, False) for row in stored], THIS_RUN: ours}
        card = Card(name, claim.says, Ruling(claim.where, claim.verdict, reason, anchor, caveats, rows), reruns)
        by_paper.setdefault(audit.titles[claim.paper], []).append(card)
    return by_paper


def summary(by_paper: dict[str, list[Card]]) -> tuple[str, str]:
    """What was audited, and what was found."""
    every = [card for own in by_paper.values() for card in own]
    tally = Counter(card.published.verdict for card in every)
    found = f"By the papers' own numbers, {listed([f'{n} {verdict}' for verdict, n in tally.most_common()])}."
    for name, heading in (("The reference run", REFERENCE_RUN), ("This run", THIS_RUN)):
        rulings = [card.reruns.get(heading, []) for card in every]
        decided = sum(any(one.verdict in ("supported", "contradicted") for one in own) for own in rulings)
        found += f" {name} decides {decided or 'none'}." if any(rulings) else ""
    return f"{count(len(every), 'claim')} of {count(len(by_paper), 'paper')}, in our words.", found


def claims_table(audit: Audit, reruns: list[Row]) -> Table:
    rows: list[Row] = []
    shown: list[dict[str, str]] = []
    for claim in audit.claims:
        published = {"evidence": "published", "verdict": claim.verdict, "reason": claim.reason}
        own = _reruns_of(claim, audit, reruns)
        rows.append({"paper": claim.paper, "claim": claim.claim} | published | {"assumed": claim.assumed})
        rows += [row | {"paper": claim.paper} for row in own]
        shown.append({"claim": claim.claim, "published": Marked(claim.verdict)})
        if own:
            shown[-1]["re-run"] = "; ".join(": ".join(filter(None, [row.get("run"), row["verdict"]])) for row in own)
    caption = f"Each claim's verdict from its paper's published numbers, beside the re-run's. {APART}"
    return Table("claims", caption, rows, shown, COLUMNS)
