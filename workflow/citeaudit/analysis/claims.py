"""Each claim's published verdict, and beside it each re-run's."""

from citeaudit.audit.run import Audit
from citeaudit.report.page import Section
from citeaudit.report.tables import Marked, Row, Table

COLUMNS = ["paper", "claim", "evidence", "verdict", "reason"]
_APART = (
    "A re-run on other models or data never confirms or refutes a paper's numbers. Its verdict says only whether "
    "the claim holds for what was run."
)


def published_findings(audit: Audit) -> list[Section]:
    leads = {
        "supported": "Borne out",
        "contradicted": "Contradicted",
        "inconclusive": "Not settled either way",
        "untestable": "Not derivable from the tables",
    }
    sections = []
    for paper, title in audit.titles.items():
        own = [claim for claim in audit.claims if claim.paper == paper]
        found = {
            lead: [
                claim.says + (f" ({claim.caveat})" if claim.caveat else "") for claim in own if claim.verdict == verdict
            ]
            for verdict, lead in leads.items()
        }
        sentences = [f"{lead}: {' '.join(says)}" for lead, says in found.items() if says]
        sentences.append("The claims are in our words.")
        if any(claim.seen != "first-hand" for claim in own):
            sentences[-1] += " We know this paper only from second-hand sources, not from its text."
        sections.append(Section(f"By its own published numbers: {title}", sentences))
    return sections


def claims_table(audit: Audit, reruns: list[Row]) -> Table:
    rows, shown = [], []
    runs = list(dict.fromkeys(row["run"] for row in reruns))
    for claim in audit.claims:
        rows.append(
            {
                "paper": claim.paper,
                "claim": claim.claim,
                "evidence": "published",
                "verdict": claim.verdict,
                "reason": claim.reason,
                "assumed": claim.assumed,
            }
        )
        own = [row for row in reruns if row["claim"] == claim.claim]
        if runs and not own:
            own = [
                {
                    "claim": claim.claim,
                    "evidence": "rerun",
                    "verdict": "untestable",
                    "reason": "No comparison of this run bears on it.",
                }
            ]
        rows += [{"paper": claim.paper} | row for row in own]
        shown.append(
            {"claim": f"{claim.claim}: {claim.says}", "published": Marked(claim.verdict), "why": claim.reason}
            | {"re-run": Marked(" / ".join(row["verdict"] for row in own))}
            | {
                "on what, and why": " ".join(
                    f"{row['run']}: {row['reason']}" if "run" in row else row["reason"] for row in own
                )
            }
        )
    if not runs:
        shown = [{key: row[key] for key in ("claim", "published", "why")} for row in shown]
    return Table(
        "claims",
        f"Each claim's verdict from its paper's published numbers, beside the re-run's. {_APART}",
        rows,
        shown,
        COLUMNS,
    )
