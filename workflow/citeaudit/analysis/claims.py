"""Each claim's published verdict, and beside it each re-run's."""

from citeaudit.audit.run import Audit
from citeaudit.report.page import Section
from citeaudit.report.tables import Marked, Row, Table
from citeaudit.text import listed

COLUMNS = ["paper", "claim", "evidence", "verdict", "reason"]
_APART = (
    "A re-run on other models or data never confirms or refutes a paper's numbers. Its verdict says only whether "
    "the claim holds for what was run."
)


def published_findings(audit: Audit) -> Section:
    verbs = {
        "supported": "bear out",
        "contradicted": "contradict",
        "inconclusive": "cannot settle",
        "untestable": "do not hold what is needed to test",
    }
    sentences = []
    for paper, title in audit.titles.items():
        own = [claim for claim in audit.claims if claim.paper == paper]
        found = {verb: [claim.claim for claim in own if claim.verdict == verdict] for verdict, verb in verbs.items()}
        second_hand = " Its numbers are known to us at second hand." if any(c.seen != "first-hand" for c in own) else ""
        sentences.append(
            f"{title}: its published numbers "
            f"{'; '.join(f'{verb} {listed(names)}' for verb, names in found.items() if names)}.{second_hand}"
        )
    return Section("The papers' own numbers", sentences)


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
