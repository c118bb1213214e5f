"""Each claim's published verdict, and beside it the reference run's and this run's."""

import csv
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from citeaudit.audit.run import Audit, Audited
from citeaudit.exhibits.charts import Chart
from citeaudit.exhibits.numbers import p_value
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import Marked, Row, Table
from citeaudit.files import project_file, read_text
from citeaudit.rerun.compare.estimates import amount, with_interval
from citeaudit.rerun.compare.findings import NO_RUN
from citeaudit.rerun.compare.groups import file_safe
from citeaudit.rerun.compare.rulings import DECIDED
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
_FAMILY = ("study", "dataset", "model", "decoding", "family")
_SECOND_HAND = "second-hand"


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


def _shown(comparison: Row) -> dict[str, str]:
    scale = STUDIES[comparison["study"]].metrics[comparison["metric"]]
    keys = ("difference", "low", "high", "value_b", "value_a")
    difference, low, high, *values = (float(text if (text := comparison.get(key, "")) != "" else "nan") for key in keys)
    gap = with_interval(difference, low, high, scale, sign=True) + IntervalMethod(comparison["method"]).mark
    return {
        "comparison": f"{comparison['b']} against {comparison['a']}",
        "verdict": Marked(comparison["verdict"]),
        "difference": gap + " points" * scale.is_rate,
        "values": " against ".join(amount(value, scale, "%") for value in values),
        "corrected p": p_value(float(comparison["p_holm"])),
    } | ({"failed controls": comparison["withheld_by"].replace(" ", ", ")} if comparison["withheld_by"] else {})


def _evidence(row: Row, rerun: Rerun) -> list[Table]:
    """The metric that decided it, and then the family's others, but for those that have a verdict of their own."""
    ruled = {one.get("metric") for one in rerun.verdicts if all(one.get(key) == row.get(key) for key in _FAMILY)}
    by_metric: dict[str, list[dict[str, str]]] = {row.get("metric", ""): []}
    for one in (one for one in rerun.comparisons if all(one[key] == row.get(key) for key in _FAMILY)):
        if one["metric"] == row["metric"] or one["metric"] not in ruled:
            by_metric.setdefault(one["metric"], []).append(_shown(one))
    tables = []
    for metric, shown in by_metric.items():
        role = "decides" if metric == row.get("metric") else "does not decide"
        tables += [Table("comparisons", f"On {metric}, which {role} it.", [], shown)] if shown else []
    return tables


def _links(section: Section | None, table: str, figure: str) -> dict[str, str]:
    """To those of the section that have these names. A figure's name may end in its run's."""
    if not section:
        return {}
    charts = [exhibit.name for exhibit in section.exhibits if isinstance(exhibit, Chart)]
    drawn = [name for name in charts if name in (figure, f"{figure}_{section.anchor}")]
    links = {"Figure": f"#{section.anchor}-figure-{drawn[0]}"} if drawn else {}
    if any(isinstance(exhibit, Table) and exhibit.name == table for exhibit in section.exhibits):
        # Those rows are given with the verdict, and the table has every other claim's too.
        links |= {} if table == "comparisons" else {"Table": f"#{section.anchor}-{table}"}
        links["CSV"] = f"tables/{quote(table)}.csv"
    return links


def _ruling(row: Row, rerun: Rerun, sections: dict[str, Section]) -> Ruling:
    links = {}
    if table := row.get("table"):
        anchor = COSTS if table == STUDIES[row["study"]].costs_table else file_safe(row) if row.get("model") else NO_RUN
        links = _links(sections.get(anchor), table, row.get("figure", ""))
    failed = row.get("withheld_by", "").split() if row["verdict"] == "inconclusive" else []
    caveats = tuple(f"{control} failed" for control in failed)
    source, reading = row.get("run") or "not run", row.get("reading", "")
    return Ruling(source, row["verdict"], row["reason"], links, caveats, _evidence(row, rerun), reading)


def cards(audit: Audit, rerun: Rerun, reference: Rerun | None, sections: list[Section]) -> dict[str, list[Card]]:
    """With no `reference`, the re-run is the reference run."""
    by_paper: dict[str, list[Card]] = {}
    first_with = {claim.claim: claim.paper for claim in reversed(audit.claims)}
    by_anchor = {section.anchor: section for section in sections}
    for claim in audit.claims:
        reason = " ".join([claim.reason, *claim.notes, *([f"Assumed: {claim.assumed}"] if claim.assumed else [])])
        links = {"CSV": "tables/verdicts.csv"} | _links(by_anchor[PUBLISHED], claim.exhibit or "", claim.exhibit or "")
        rows = audit.evidence.get((claim.paper, claim.claim), [])
        name = claim.claim if first_with[claim.claim] == claim.paper else f"{claim.claim}@{claim.paper}"
        caveats = () if claim.seen == "first-hand" else (_SECOND_HAND,)
        ours = [_ruling(row, rerun, by_anchor) for row in _reruns_of(claim, audit, rerun.verdicts)]
        reruns = {REFERENCE_RUN: ours}
        if reference:
            stored = [row for row in reference.verdicts if (row["paper"], row["claim"]) == (claim.paper, claim.claim)]
            reruns = {REFERENCE_RUN: [_ruling(row, reference, {}) for row in stored], THIS_RUN: ours}
        card = Card(name, claim.says, Ruling(claim.where, claim.verdict, reason, links, caveats, rows), reruns)
        by_paper.setdefault(audit.titles[claim.paper], []).append(card)
    return by_paper


def summary(by_paper: dict[str, list[Card]]) -> tuple[str, str]:
    """What was audited, and what was found."""
    every = [card for own in by_paper.values() for card in own]
    audited = f"{count(len(every), 'claim')} of {count(len(by_paper), 'paper')}, in our words."
    for title, own in by_paper.items():
        if all(_SECOND_HAND in card.published.caveats for card in own):
            audited += f" We have not seen the text of {title.partition(' (')[0]}: its numbers are second-hand."
    tally = Counter(card.published.verdict for card in every)
    found = f"By the papers' own numbers, {listed([f'{n} {verdict}' for verdict, n in tally.most_common()])}."
    for name, heading in (("The reference run", REFERENCE_RUN), ("This run", THIS_RUN)):
        rulings = [card.reruns[heading] for card in every if card.reruns.get(heading)]
        readings = [[one.reading == own[0].reading for one in own if one.verdict in DECIDED] for own in rulings]
        decided, otherwise = sum(map(any, readings)), sum(bool(own) and not any(own) for own in readings)
        more = f", and {otherwise} only under a less likely reading" if otherwise else ""
        found += f" {name} decides {decided or 'none'}{more}." if rulings else ""
    return audited, found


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
            said = ([row.get("run"), row.get("reading"), row["verdict"]] for row in own)
            shown[-1]["re-run"] = "; ".join(": ".join(filter(None, parts)) for parts in said)
    caption = f"Each claim's verdict from its paper's published numbers, beside the re-run's. {APART}"
    return Table("claims", caption, rows, shown, COLUMNS)
