"""How well a judge agrees with people, on WiCE's claims."""

import csv
from typing import Any

from citeaudit.exhibits.tables import Row
from citeaudit.files import project_file, read_text
from citeaudit.records import CalibrationRecord


def measure(judge: str, revision: str | None, records: list[CalibrationRecord]) -> Row:
    """A claim takes the highest score of its chunks of evidence."""
    from citeaudit.stats.agreement import agreement, auc, kappa

    labels = [record.label for record in records]
    row: Row = {"judge": judge, "revision": revision or "", "claims": len(records)}
    for name, statistic, field in (("auc", auc, "probability"), ("kappa", kappa, "supported")):
        found = agreement(statistic, labels, [max(getattr(v, field) for v in record.verdicts) for record in records])
        row |= {name: found.value, f"{name}_low": found.low, f"{name}_high": found.high}
    verdicts = [verdict for record in records for verdict in record.verdicts]
    return row | {"pairs": len(verdicts), "premises_cut": sum(verdict.cut for verdict in verdicts)}


def recorded() -> dict[str, Row]:
    """What the `judges` preset measured, kept so that other runs need not download WiCE."""
    rows = csv.DictReader(read_text(project_file("data/judges.csv")).splitlines())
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
