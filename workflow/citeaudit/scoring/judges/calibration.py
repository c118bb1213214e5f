"""How well a judge agrees with people, on WiCE's claims."""

import csv
from typing import TYPE_CHECKING, Any

from citeaudit.exhibits.tables import Row
from citeaudit.files import project_file, read_text
from citeaudit.records import CalibrationRecord

if TYPE_CHECKING:
    from citeaudit.stats.samples import Sample


def by_claim(records: list[CalibrationRecord]) -> dict[str, "Sample"]:
    """A claim takes the highest score of its chunks of evidence."""
    from citeaudit.stats.samples import COUNT, Scores, collect

    scores: dict[str, Scores] = {
        record.id: {
            "label": record.label,
            "probability": max(verdict.probability for verdict in record.verdicts),
            "supported": max(verdict.supported for verdict in record.verdicts),
            "pairs": len(record.verdicts),
            "premises_cut": sum(verdict.cut for verdict in record.verdicts),
        }
        for record in records
    }
    return collect([scores], dict.fromkeys(scores[records[0].id], COUNT))


def measure(claims: dict[str, "Sample"]) -> Row:
    from citeaudit.stats.agreement import agreement, auc, kappa

    labels = [bool(label) for label in claims["label"].numerators]
    row: Row = {"claims": len(labels)}
    for name, statistic, field in (("auc", auc, "probability"), ("kappa", kappa, "supported")):
        found = agreement(statistic, labels, claims[field].numerators.tolist())
        row |= {name: found.value, f"{name}_low": found.low, f"{name}_high": found.high}
    return row | {name: int(claims[name].numerators.sum()) for name in ("pairs", "premises_cut")}


def recorded() -> dict[str, Row]:
    """What the published study measured, so that other runs need not download WiCE."""
    path = project_file("results/reference/tables/judges.csv")
    rows = csv.DictReader(read_text(path).splitlines() if path.exists() else [])
    return {row["judge"]: {key: _typed(key, value) for key, value in row.items()} for row in rows}


def _typed(key: str, value: str) -> Any:
    if key.startswith(("auc", "kappa")):
        return float(value or "nan")
    return value if key in ("judge", "revision") else int(value)


def in_words(judge: str, row: Row | None) -> str:
    if row is None:
        return f"{judge} has not been measured against WiCE's labels"
    auc, kappa = (f"{row[name]:.2f} [{row[f'{name}_low']:.2f}, {row[f'{name}_high']:.2f}]" for name in ("auc", "kappa"))
    return f"{judge} has AUC {auc} and kappa {kappa} against WiCE's labels on {row['claims']} claims"
