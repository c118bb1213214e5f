"""Each claim's published verdict, and beside it each re-run's."""

from citeaudit.analysis.groups import file_safe
from citeaudit.audit.run import Audit, Audited
from citeaudit.report.page import Card, Ruling
from citeaudit.report.tables import Marked, Row, Table

COLUMNS = ["paper", "claim", "evidence", "verdict", "reason"]
PUBLISHED, COSTS = "published", "costs"
APART = (
    "A re-run on other models or data never confirms or refutes a paper's numbers. Its verdict says only whether "
    "the claim holds for what was run."
)


def _reruns_of(claim: Audited, reruns: list[Row]) -> list[Row]:
    untested = {"evidence": "rerun", "verdict": "untestable", "reason": "No comparison of this run bears on it."}
    own = [row for row in reruns if row["claim"] == claim.claim]
    return own or ([{"claim": claim.claim} | untested] if reruns else [])


def _evidence(row: Row) -> str | None:
    if "table" not in row:
        return None
    return COSTS if row["table"] == "guided_costs" else f"{file_safe(row)}-{row['table']}"


def cards(audit: Audit, reruns: list[Row]) -> dict[str, list[Card]]:
    by_paper: dict[str, list[Card]] = {}
    for claim in audit.claims:
        reason = " ".join([claim.reason, *claim.notes, *([f"Assumed: {claim.assumed}"] if claim.assumed else [])])
        evidence = f"{PUBLISHED}-{claim.exhibit}" if claim.exhibit else f"{PUBLISHED}-verdicts"
        by_paper.setdefault(audit.titles[claim.paper], []).append(
            Card(
                claim.claim,
                claim.says,
                Ruling("Published numbers", claim.verdict, reason, evidence),
                [
                    Ruling(row.get("run", "Re-run"), row["verdict"], row["reason"], _evidence(row))
                    for row in _reruns_of(claim, reruns)
                ],
            )
        )
    return by_paper


def claims_table(audit: Audit, reruns: list[Row]) -> Table:
    rows: list[Row] = []
    shown: list[dict[str, str]] = []
    for claim in audit.claims:
        published = {"evidence": "published", "verdict": claim.verdict, "reason": claim.reason}
        own = _reruns_of(claim, reruns)
        rows.append({"paper": claim.paper, "claim": claim.claim} | published | {"assumed": claim.assumed})
        rows += [{"paper": claim.paper} | row for row in own]
        shown.append({"claim": claim.claim, "published": Marked(claim.verdict)})
        if own:
            shown[-1]["re-run"] = "; ".join(": ".join(filter(None, [row.get("run"), row["verdict"]])) for row in own)
    caption = f"Each claim's verdict from its paper's published numbers, beside the re-run's. {APART}"
    return Table("claims", caption, rows, shown, COLUMNS)
