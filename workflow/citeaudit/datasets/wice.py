"""WiCE's claims, each with a few chunks of evidence and its annotators' label."""

from dataclasses import dataclass, field
from pathlib import Path

from citeaudit.datasets.rows import read_json_rows
from citeaudit.errors import InputError


@dataclass(frozen=True)
class LabelledClaim:
    id: str
    text: str
    supported: bool
    chunks: list[str] = field(default_factory=list)


def read_wice(path: Path) -> list[LabelledClaim]:
    claims: dict[str, LabelledClaim] = {}
    for row in read_json_rows(path):
        try:
            name, label = row.fields["meta"]["id"], row.fields["label"]
            claim = claims.setdefault(name, LabelledClaim(name, row.fields["claim"], label == "supported"))
            claim.chunks.append(" ".join(row.fields["evidence"]))
        except (KeyError, TypeError) as error:
            raise InputError(f"{row.where}: WiCE's layout needs label, claim, evidence and meta.id") from error
    return list(claims.values())
